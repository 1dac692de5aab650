"""The words by which a line says that work is open, that it is done, or that it tells of the past.

Each list has English, and the commonest such words of the other languages that agents write in.
"""

import re
from functools import lru_cache

from memtend.core.text.patterns import pattern

_CODE = pattern(r"`[^`]*`|\]\([^)]*\)|\"[^\"]{1,60}\"|“[^”]{1,60}”")


def _any_of(whole_words: str, anywhere: str) -> re.Pattern[str]:
    """A pattern for text in lower case. It is several times as quick as one that ignores case."""
    return pattern(rf"(?<![\w-])(?:{whole_words})(?![\w-])|{anywhere}")


# Work under way. It lasts days or weeks, so time alone makes such a line doubtful.
_UNDER_WAY = _any_of(
    r"in[ -]progress|wip(?=\W*:|$|[\])])|block(?:ed|ers?)(?=\W*(?::|$)| for)"
    r"|blocked (?:on|by|until)|(?:is|are|still|remains?) blocked|block(?:s|ing) (?:the |our )?"
    r"(?:launch|release|merge|deploy)|on hold|awaiting|under ?way|ongoing"
    r"|(?:^\W*|[:;,—] |is |are |am |still |currently )(?:waiting (?:for|on)|in flight)"
    r"|unmerged|not (?:yet )?merged|(?:is|are|still|now) in review|in review(?=\W*$)"
    r"|working on|currently \w+ing"
    r"|current (?:focus|sprint|task|phase|status|state|work|branch)(?=\W*:| is\b| \d)"
    r"|being (?:fixed|built|migrated|added|rewritten)|(?:is|are|still|remains?) open(?! to)"
    r"|open prs?|(?:pr|pull request) #?\d+\W+open|this (?:week|sprint)"
    r"|en curso|en progreso|bloquead[oa]|em andamento|en cours|en attente|bloquée?"
    r"|in arbeit|blockiert|in corso|в работе|в процессе|заблокирован\w*",
    r"⏳|🚧|진행 ?중|작업 ?중|대기 ?중|進行中|作業中|対応中|保留中|进行中|阻塞",
)
# Work that waits. It stays true while the project stands still.
_TO_DO = _any_of(
    r"to-?dos?|tbd|pending|not yet|yet to|unfinished|unresolved|(?<!is )outstanding"
    r"|remaining|follow-?ups?"
    r"|next (?:steps?|up|actions?|task)|next(?=\W*:)|up next|still (?:needs?|missing|to)"
    r"|open (?:issues?|questions?|items?|bugs?|work|tasks?)|not (?:implemented|done|started)"
    r"|pendientes?|por hacer|todavía no|aún no|pendentes?|ainda não|pas encore|à faire|noch nicht"
    r"|noch offen|ausstehend|da fare|non ancora|ещ[её] не|пока не|осталось",
    r"미완|미구현|미해결|다음 (?:단계|작업)|남은 (?:작업|일)|아직|未対応|未実装|未完|残タスク"
    r"|待办|待实现|待修复|尚未|未实现|下一步",
)
# A fault or a lack. It may stand for years, so only later work makes it doubtful.
_DEFECT = _any_of(
    r"bugs?|(?<!a )broken|critical(?=\W*:| bug| gap)|(?<!no )missing|lacks?|gaps|untested|dead code"
    r"|hard-?coded|debt|workaround|known (?:issues?|problems?)|(?:no|zero) (?:\S+ ){0,2}tests?"
    r"|(?:gap|issue|problem|warning|major|fix|fix recommendation)(?= \d|\W*:)"
    r"|(?:top|quick) (?:fix(?:es)?|picks?|wins?|actions|priorities)"
    r"|falta\w*|fehl(?:t|en)|manque\w*|не хватает|отсутству\w+|баг",
    r"❌|버그|누락|バグ|不具合|缺少|缺失|缺陷",
)
_UNFINISHED = _any_of(
    r"not yet|(?:is|are) not (?:done|implemented)|still open|todo|in[ -]progress"
    r"|blocked on (?:#|pr |issue )\S*",
    r"미구현|未実装|尚未",
)
_LACK = pattern(r"\W*(?:no|zero) ")
_FAULTS = _any_of(
    r"bugs|issues|problems|gaps|debt|findings|warnings|critical|missing|backlog|friction",
    r"버그|課題|问题",
)
_DONE = _any_of(
    r"done|fixed|resolved|completed?|finished|shipped|merged|landed|implemented|closed|addressed"
    r"|corrected|delivered|solved|hecho|completad[oa]|resuelt[oa]|corregid[oa]|concluíd[oa]"
    r"|terminée?|corrigée?|erledigt|behoben|fertig|готово|исправлен\w*|сделано",
    r"✅|✔|✓|~~|(?<!미)완료|해결됨|수정됨|(?<!未)完了|対応済|修正済|已完成|已修复|已解决",
)
_UNDONE = pattern(
    r"\b(?:not|never|until|once|when|if|be|being|before|after|partly|partially|half)"
    r"(?: yet| been| fully)? \w+|n't(?: yet| been)? \w+",
    re.IGNORECASE,
)
_REMOVED = (
    r"removed|deleted|dropped|retired|deprecated|obsolete|superseded|abandoned|no longer"
    r"|former(?:ly)?|eliminad[oa]s?|borrad[oa]s?|removid[oa]s?|supprimée?s?|entfernt|gelöscht|rimoss[oa]"
    r"|удал[её]н\w*|устарел\w*"
)
_REMOVED_ANYWHERE = r"삭제|제거|폐기|폐지|削除|廃止|删除|移除|已废弃"
_GONE = _any_of(_REMOVED, _REMOVED_ANYWHERE)
_PAST = _any_of(
    rf"{_REMOVED}|previous(?:ly)?|originally|old|legacy|used to|renam(?:e|ed)|replac(?:ed|es)|gone"
    r"|moved|migrated|changed from|instead of|was|were|had|(?:does|do) not exist|doesn't exist"
    r"|absent|orphaned|forbidden|banned|(?:never|don't|do not|not) (?:use|call|add|assume|import)"
    r"|proposed|rejected|antes|anterior|früher|ancien(?:ne)?|раньше|бывш\w+",
    rf"{_REMOVED_ANYWHERE}|~~|이전에|당시|구 |옛 |금지|以前|旧|禁止",
)
_HISTORY_HEADING = _any_of(
    rf"{_REMOVED}|^\W*history\W*$|historical|changelog"
    r"|(?:session|work|activity|decision) (?:log|history)"
    r"|archived?|rejected|proposed|forbidden|post-?mortem|resolved|outdated",
    rf"{_REMOVED_ANYWHERE}|~~|이력|履歴",
)
_BANNER = pattern(
    r"^\W*(?:(?:note|status|update|warning)\W+)?(?:[\d-]+\W+)?"
    r"(?:historical|obsolete|outdated|superseded|deprecated|archived|removed|resolved)\b"
    r"|\b(?:below|this (?:file|note|document|section|analysis|entry))\b.{0,40}"
    r"\b(?:removed|historical|obsolete|outdated|superseded|no longer)\b"
    r"|\bkept (?:only )?for (?:the record|history|historical|reference)",
    re.IGNORECASE,
)
_DENIAL = _any_of(
    r"never|don't|do not|must not|avoid|nunca|jamais|niemals|никогда", r"절대|금지|禁止|不要"
)
_RULE = pattern(
    r"\b(?:always|never|whenever|every time|don't|do not)\b|(?:^|[.:;—] )\W*(?:if|when|before)\b",
    re.IGNORECASE,
)


def says_under_way(text: str) -> bool:
    return bool(_UNDER_WAY.search(_prose(text)))


def says_to_do(text: str) -> bool:
    return bool(_TO_DO.search(_prose(text)))


def says_unfinished(text: str) -> bool:
    """Whether a text has words that mean open work wherever they stand, even deep in a story."""
    return bool(_UNFINISHED.search(_prose(text)))


def says_defect(text: str) -> bool:
    return bool(_DEFECT.search(_prose(text)))


def says_lack(text: str) -> bool:
    """Whether a text opens with “No …”, which may be a fault, or just how things are."""
    return bool(_LACK.match(_prose(text)))


def without_status(text: str) -> str:
    """A text without the words that say whether its work is open or done."""
    for status in (_UNDER_WAY, _TO_DO, _DONE):
        lowered = text.lower()
        if len(lowered) == len(text):
            for found in reversed(list(status.finditer(lowered))):
                text = f"{text[: found.start()]} {text[found.end() :]}"
    return text


def heads_open_work(title: str) -> bool:
    """Whether a heading or lead-in says that each item under it is open."""
    return says_under_way(title) or says_to_do(title) or bool(_FAULTS.search(_prose(title)))


def says_done(text: str) -> bool:
    return bool(_DONE.search(_UNDONE.sub(" ", _prose(text))))


def says_removed(text: str) -> bool:
    return bool(_GONE.search(_UNDONE.sub(" ", _prose(text))))


def tells_of_past(text: str) -> bool:
    """Whether a text may name something just because it has gone, or must not be used."""
    return bool(_PAST.search(_prose(text)))


def is_standing_rule(text: str) -> bool:
    """Whether a text says what to do in general, and so reports no state."""
    return bool(_RULE.search(_prose(text)))


def is_denial(text: str) -> bool:
    return bool(_DENIAL.search(_prose(text)))


def heads_history(title: str) -> bool:
    return bool(_HISTORY_HEADING.search(_prose(title)))


def is_banner(text: str) -> bool:
    """Whether a text warns that what follows it is past."""
    return bool(_BANNER.search(text))


@lru_cache(maxsize=4096)
def _prose(text: str) -> str:
    """A text in lower case, without code, quotations and link targets, which are not its words."""
    return _CODE.sub(" ", text).lower()
