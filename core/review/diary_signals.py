"""The words by which a diary marks what lasts."""

from typing import NamedTuple


class Kind(NamedTuple):
    """A kind of line that is worth keeping. Each pattern is searched for in lower case."""

    name: str
    section: str  # The heading to make for it, where its own is not in another language.
    english: str  # Headings and labels that announce it,
    foreign: str  # and those in other languages.
    wording: str  # How a line says by itself that it is one.


KINDS = (
    Kind(
        "a preference",
        "Preferences",
        r"\b(?:preferences?|likes and dislikes)\b",
        r"\b(?:preferencias?|préférences?|preferências?|preferenze|vorlieben|präferenz|voorkeur"
        r"|предпочтени)|偏好|喜好|好み|선호",
        r"\b(?:prefers|dislikes|hates|(?:does not|doesn['’]t) (?:like|want|eat)|is allergic"
        r"|wants (?!to\b|me\b|us\b|an?\b|the\b)(?:\w+ ){0,2}\w+s|prefiere|préfère|prefere"
        r"|preferisce|bevorzugt|предпочитает)\b|偏好|更喜欢|不喜欢|を好む|선호",
    ),
    Kind(
        "a decision",
        "Decisions",
        r"\b(?:decisions?|decided|agreements?|agreed)\b",
        r"\b(?:decisi[oó]n|décision|decis(?:ão|ões)|entscheidung|beschl[uü]ss|beslissing"
        r"|решени[яе]\b)|决定|决策|決定|決策|결정",
        r"\b(?:(?:decided|agreed)(?: (?:not to|to|that|on|against)\b|:)|settled on\b"
        r"|standardi[sz]ed on\b|chose \S+(?: \S+){0,3} over\b|decidimos|avons décidé|entschieden"
        r"|beschlossen|решили)|决定|ことにした|기로 (?:했|결정)",
    ),
    Kind(
        "a lesson",
        "Lessons",
        r"\b(?:lessons?|learn(?:ed|t|ings?)|takeaways?|reali[sz]ations?|gotchas?|pitfalls?"
        r"|caveats?|workarounds?|root cause|limitations?|constraints?|known issues?)\b",
        r"\b(?:lecci[oó]n|aprendiza|leçon|liç(?:ão|ões)|lezion|gelernt|erkenntnis|lektion"
        r"|geleerd|урок|вывод[ыа]\b)|教训|教訓|经验|經驗|踩坑|学び|교훈|배운",
        r"\b(?:learn(?:ed|t) that|turns out|root cause (?:is|was)|only works (?:if|when|with|on)"
        r"|known (?:\S+ ){0,3}(?:bug|limitation)|the (?:trick|workaround) is|lesson:)",
    ),
    Kind(
        "a rule",
        "Rules",
        r"\b(?:rules?|conventions?|polic(?:y|ies)|directives?|principles?|remember)\b",
        r"\b(?:reglas?|règles?|regras?|regol[ae]|regeln?|правил[ао])\b|规则|規則|原则|ルール|규칙",
        r"(?:^|[.:;!—] )\W*(?:always|never|do not|don['’]t|siempre|nunca|toujours|ne jamais|sempre"
        r"|immer|niemals|всегда|никогда)\b(?! \w+ed\b|-)"
        r"|\b(?:from now on|going forward|(?:must|should) (?:always|never)|must not"
        r"|a partir de ahora|désormais|dorénavant|ab (?:jetzt|sofort)|отныне)\b"
        r"|以后都|今后|务必|永远不要|今後は|앞으로는",
    ),
)
