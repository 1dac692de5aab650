"""The wiki: an index of the WARM files, pages compiled from them, and their retirement."""

from memtend.core.layouts.tiered.wiki.compiling import compile, due
from memtend.core.layouts.tiered.wiki.indexes import index
from memtend.core.layouts.tiered.wiki.logs import audit
from memtend.core.layouts.tiered.wiki.retiring import retirable, retire
from memtend.core.layouts.tiered.wiki.unresolved import dismiss, disputes

__all__ = ["audit", "compile", "dismiss", "disputes", "due", "index", "retirable", "retire"]
