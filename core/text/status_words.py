"""The words by which a line says that work is open or done, or that it tells of the past.

They only narrow what a rule looks at. No rule takes them for evidence by themselves. Each list has
English, and the commonest such words of the other languages that agents write in.
"""

import re
from functools import lru_cache

from memtend.core.text.dates import DATE
from memtend.core.text.patterns import pattern

_CODE = pattern(r"`[^`]*`|\]\([^)]*\)|\"[^\"]{1,60}\"|“[^”]{1,60}”")


def _any_of(whole_words: str, anywhere: str) -> re.Pattern[str]:
    """A pattern for text in lower case. It is several times as quick as one that ignores case."""
    return pattern(rf"(?<![\w-])(?:{whole_words})(?![\w-])|{anywhere}")


_OPEN = _any_of(
    r"in[ -]progress|wip|blocked|blockers?|on hold|awaiting|under ?way|ongoing|in flight"
    r"|waiting (?:for|on)|unmerged|not (?:yet )?merged|in review|pending|to-?do"
    r"|(?:^\W*|am |are |is |now |still |currently )working on"
    r"|not yet|yet to|unfinished|unresolved|not (?:implemented|done|started)"
    r"|(?:is|are|still|remains?|stays?) open(?! to)|open(?= (?:prs?|issues?|bugs?)\b|\W*:|\))"
    r"|en curso|en progreso|bloquead[oa]|pendientes?|em andamento|pendentes?|en cours|en attente"
    r"|bloquée?|in arbeit|blockiert|noch offen|in corso|в работе|в процессе|заблокирован\w*",
    r"⏳|🚧|진행 ?중|작업 ?중|대기 ?중|미완|미구현|미해결"
    r"|進行中|作業中|対応中|保留中|未対応|未実装|未完|进行中|阻塞|待办|尚未",
)
_DONE = _any_of(
    r"done|fixed|resolved|completed?|finished|shipped|merged|landed|implemented|closed|addressed"
    r"|corrected|delivered|solved|hecho|completad[oa]|resuelt[oa]|corregid[oa]|concluíd[oa]"
    r"|terminée?|corrigée?|erledigt|behoben|fertig|готово|исправлен\w*|сделано",
    r"✅|✔|✓|~~|(?<!미)완료|해결됨|수정됨|(?<!未)完了|対応済|修正済|已完成|已修复|已解决",
)
_UNDONE = pattern(
    r"\b(?:until|once|when|if|before|unless)\b[^.;,]*"
    r"|\b(?:not|never|be|being|after|partly|partially|half)(?: yet| been| fully)? \w+"
    r"|n't(?: yet| been)? \w+",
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
    r"(?:^|[—:] )\W*(?:built|added|wrote|created|found|saw|tried)"
    r"(?! (?:in|with|on|by|at|from|to)\b) |"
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
    r"never|don['’]?ts?|do not|must not|not allowed|avoid|forbidden|banned|prohibited|rejected"
    r"|nunca|prohibid[oa]s?|jamais|interdite?s?|niemals|verboten|никогда|запрещено",
    r"절대|금지|禁止|不要",
)
_RULE = pattern(
    r"\b(?:always|never|whenever|every time|don't|do not)\b|(?:^|[.:;—] )\W*(?:if|when|before)\b"
)
_LOG_HEADING = pattern(r"\b(?:log|journal|diary|timeline|updates|sessions)\b")
# Only a date may follow the word: “done with the first draft” has not ended.
_FINAL_STATUS = pattern(
    r"\W*(completed?|done|finished|closed|resolved|ended|cancell?ed|abandoned|inactive|archived"
    r"|terminad[oa]|completad[oa]|finalizad[oa]|cerrad[oa]|cancelad[oa]|concluíd[oa]|terminée?"
    r"|annulée?|abgeschlossen|erledigt|beendet|завершен[ао]?|완료|完了|已完成"
    rf"|shipped|merged)\W*(?:(?:on|in|since) )?(?:{DATE}|\d{{4}}(?:-\d\d)?)?\W*(?<!\?)",
    re.IGNORECASE,
)
_ENDING = _any_of(
    r"(?:is|are|was|all) (?:now )?over(?=[,.;]|$)|ha(?:s|ve) ended|signed off|called (?:it )?off"
    r"|wound (?:it )?up|(?:shut|closed) (?:it )?down|(?:gave|given) it up|handed (?:it )?over"
    r"|(?:was|is|been) cancell?ed|se (?:acabó|terminó|canceló)|ha terminado|l[oa] dejó"
    r"|est (?:terminée?|finie?)|ist (?:vorbei|beendet|abgeschlossen)",
    r"끝났|終わった|结束了",
)
_CLOSED = r"(?:closed|resolved|done|completed?)\b"
_MARKED_CLOSED = pattern(rf"\[x\]|~~|✅|(?:status\W+|[(\[|]\s*){_CLOSED}", re.IGNORECASE)
_CLOSED_HEADING = pattern(rf"\W*(?:recently )?(?:{_CLOSED}|history$)", re.IGNORECASE)
# How a line tells of a state that will pass.
FOR_NOW = (
    r"currently|so far|for now|at the moment|this (?:week|month|quarter)|next (?:week|month)"
    r"|in progress|on hold|paused|blocked|waiting (?:for|on)|pending|working on|deadline|is due"
    r"|is away|not yet|scheduled"
)
# Headings and labels of text that is out of date in a week, or is not the diarist's own view.
PASSING = pattern(
    r"\b(?:status|progress|next|to-?dos?|tasks?|action items?|drafts?|posts?|pending|open|time"
    r"|date|metrics|stats|ideas?|questions?|options?|needed|pendientes?|estado|próximos?|à faire"
    r"|offen|nächste|статус|задачи)\b|待办|待定|状态|进度|下一步|予定|할 일|상태"
)
# A line that reports a moment, or a matter that is still open.
MOMENTARY = pattern(
    r"^\W*\d\d?:\d\d|[?？]\W*$|\b(?:today|tonight|tomorrow|for now|this (?:cycle|run|turn|session)"
    r"|currently|needs? to be|not (?:yet )?decided|(?:has|have)n['’]t decided|waiting (?:for|on)"
    r"|tbd|none|n/a|hoy|mañana|heute|aujourd|demain|сегодня|завтра)\b"
    r"|今天|明天|待定|未决定|今日|明日|오늘|내일"
)


def says_open(text: str) -> bool:
    """Whether a text calls some work open, and is no rule about such work in general."""
    return bool(_OPEN.search(_prose(text))) and not is_standing_rule(text)


def says_done(text: str) -> bool:
    return bool(_DONE.search(_UNDONE.sub(" ", _prose(text))))


def without_status(text: str) -> str:
    """A text in lower case, without the words that say whether its work is open or done."""
    return _DONE.sub(" ", _OPEN.sub(" ", text.lower()))


def final_status(status: str) -> str:
    """The word by which the value of a status field says that all is over, if it does."""
    found = _FINAL_STATUS.fullmatch(status)
    return found[1].lower() if found else ""


def ends_a_matter(text: str) -> bool:
    return bool(_ENDING.search(_UNDONE.sub(" ", _prose(text))))


def is_marked_closed(text: str) -> bool:
    """Whether an item bears a mark of being closed, such as a tick or `(done)`."""
    return bool(_MARKED_CLOSED.search(text))


def says_removed(text: str) -> bool:
    return bool(_GONE.search(_UNDONE.sub(" ", _prose(text))))


def tells_of_past(text: str) -> bool:
    """Whether a text may name something just because it has gone, or must not be used."""
    return bool(_PAST.search(_prose(text)))


def is_standing_rule(text: str) -> bool:
    """Whether a text says what to do in general, and so reports no state."""
    return bool(_RULE.search(_prose(text)))


def forbids(text: str) -> bool:
    """Whether a text says that something must not be done."""
    return bool(_DENIAL.search(_prose(text)))


def heads_history(title: str) -> bool:
    return bool(_HISTORY_HEADING.search(_prose(title)))


def heads_closed_items(title: str) -> bool:
    return bool(_CLOSED_HEADING.match(title))


def heads_log(title: str) -> bool:
    return bool(_LOG_HEADING.search(_prose(title)))


def is_banner(text: str) -> bool:
    """Whether a text warns that what follows it is past."""
    return bool(_BANNER.search(text))


@lru_cache(maxsize=4096)
def _prose(text: str) -> str:
    """A text in lower case, without code, quotations and link targets, which are not its words."""
    return _CODE.sub(" ", text).lower()
