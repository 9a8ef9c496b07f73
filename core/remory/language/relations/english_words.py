"""The words and phrase shapes that the English rules are made of."""

import re

from remory.language.relations.names import EntityKind
from remory.text.months import MONTHS
from remory.text.patterns import regex
from remory.text.stop_words import CHATTER, STOP_WORDS

_NOT_NAMES = """
yesterday today tomorrow tonight monday tuesday wednesday thursday friday saturday sunday
everyone everything everybody someone something somebody nobody nothing
anyone anything one two three many every another several last first since later recently currently finally actually
however anyway apparently meanwhile still always never sometimes usually often maybe perhaps although though unless
note update todo fyi btw reminder important warning error decision fact news oh wow well sorry yup haha plus lately
unfortunately luckily sadly congrats dear use using used run add fix set get make keep ask tell call met meet talked
spoke asked told called saw see remember check prefer avoid people things life work home time data code file config
configuration state logic test build meeting lunch dinner production staging development documentation deployment
everywhere team project company service server app system database status version step new old mom mum dad god
"""
NOT_NAMES = STOP_WORDS | CHATTER | frozenset(_NOT_NAMES.split()) | (set(MONTHS) - {"april", "may", "june"})

_TOOLS = """
python rust java javascript typescript kotlin ruby php c++ c# scala elixir golang node node.js nodejs deno react vue
angular svelte next.js django flask fastapi rails postgres postgresql mysql mariadb sqlite mongodb redis memcached kafka
rabbitmq elasticsearch clickhouse dynamodb cassandra docker kubernetes k8s terraform ansible nginx aws gcp azure heroku
vercel netlify git github gitlab bitbucket jenkins circleci jira trello figma grafana prometheus datadog vim neovim
emacs vscode intellij xcode linux ubuntu debian macos npm pnpm webpack vite pytest gradle maven graphql grpc pytorch
tensorflow tailwind
"""
TOOLS = frozenset(_TOOLS.split())

_PLACES = """
amsterdam athens atlanta auckland austin bangalore bangkok barcelona beijing berlin boston brussels budapest cairo
chicago copenhagen delhi denver dubai dublin edinburgh glasgow hamburg helsinki hong_kong istanbul jakarta lagos
lisbon london los_angeles madrid manchester melbourne miami milan montreal moscow mumbai munich nairobi new_york oslo
paris prague rome san_francisco seattle seoul shanghai shenzhen singapore stockholm sydney taipei tokyo toronto
vancouver vienna warsaw zurich america australia brazil canada china england europe france germany india ireland italy
japan mexico netherlands poland portugal scotland spain sweden switzerland uk usa california texas
"""
PLACES = frozenset(place.replace("_", " ") for place in _PLACES.split())

_UPPER = "A-ZÀ-ÖØ-ÞĀĆČĐĞİŁŚŞŠŽА-Я"
_LETTERS = r"[^\W_\u2e80-\ud7ff]"
_CAPITALISED = rf"(?:[{_UPPER}]['’](?=[A-Z]))?(?:[{_UPPER}]|[ie][A-Z])(?:{_LETTERS}|[&+#]|[-.](?={_LETTERS}))*+"
NAME = (
    rf"(?:(?:Dr|Mrs?|Ms|Prof|St)\. )?{_CAPITALISED}"
    rf"(?: (?:(?:de|da|van|von|der|&|(?<=sity )of|(?<=Bank )of|(?<=tute )of) )?(?!I\b){_CAPITALISED}){{0,3}}"
)
_FUNCTION_WORDS = (
    "a|an|the|my|our|his|her|their|your|its|this|that|these|those|some|any|no|same|other|another|whole|and|or|but|to"
    "|from|in|on|at|as|of|for|with|by|after|before|because|when|while|since|so|which|who|now|again|too|instead|anymore"
    "|is|are|was|were|has|have|it|them|me|him|us|you|not|until|remotely|currently|recently|already|here|there"
)
WORD = rf"(?!(?:{_FUNCTION_WORDS})\b)\w[\w+#/&-]*+(?:\.\w+)*+"
END = rf"(?=$|[^\w\s'’]|\s+(?:$|[^\w\s]|(?:{_FUNCTION_WORDS})\b))"
TEAM = rf"(?:Team {NAME}|(?:(?:the|our) )?(?:new )?(?!new )(?:{WORD} ){{1,3}}(?i:team|squad|department|group))\b"
_PROJECT_NOUNS = "project|service|app|API|server|system|pipeline|library|repo|migration|website|platform|cluster|module"
PROJECT = (
    rf"(?:(?:[Tt]he |[Oo]ur )(?:{WORD} ){{1,3}}(?:{_PROJECT_NOUNS}"
    r"|gateway|backend|frontend|database|dashboard|redesign)\b"
    rf"|[Pp]roject {NAME}|[a-z][a-z\d]++(?:[-_][a-z\d]++)++)"
)
THING = rf"(?:{PROJECT}{END}|(?:the )?{NAME}(?:['’]s(?: {WORD}){{1,3}})?(?: v?\d[\d.]*+)?{END})"
TOOL = rf"(?:{NAME}|(?:{'|'.join(map(re.escape, sorted(TOOLS)))})\b)(?: v?\d[\d.]*+)?{END}"
PLACE = rf"(?:the )?{NAME}{END}"
_JOBS = (
    r"engineer|developer|designer|manager|director|lead|architect|analyst|scientist|researcher|teacher|professor|nurse"
    r"|doctor|lawyer|accountant|consultant|intern|student|writer|editor|chef|baker|pilot|founder|officer|president"
    r"|programmer|tester|recruiter|administrator|assistant|dentist|surgeon|pharmacist|therapist|journalist|artist"
    r"|photographer|musician|librarian|electrician|plumber|mechanic|technician|translator|coach|vet|specialist|driver"
    r"|coordinator|freelancer|contractor|lecturer|paramedic|carpenter|barista"
    r"|\w+(?:ologist|iatrist|ician)|owner|producer|C[ETFOI]O|VP|SRE|PM|DBA"
)
JOB = rf"(?:(?i:head|VP|director) of(?: {WORD}){{1,2}}|(?:{WORD} ){{0,3}}(?i:{_JOBS})\b){END}"
ANY_JOB = rf"(?:{JOB}|{WORD}(?: {WORD}){{0,2}}{END})"
VERSION = r"v?\d+(?:\.\d+)*+(?:-\w+)?\b"
STATUS = (
    r"(?:on hold|in progress|in review|in beta|in production|in maintenance|on track|at risk|on leave|blocked|paused"
    rf"|done|finished|completed?|cancell?ed|deprecated|archived|live|launched|shipped|delayed|active|retired){END}"
)
KIN = (
    "manager|boss|supervisor|wife|husband|partner|girlfriend|boyfriend|sister|brother|mother|father|mum|mom|dad|son"
    "|daughter|best friend|friend|colleague|coworker|teammate|mentor|doctor|dentist|landlord|neighbou?r|cousin|dog|cat"
)

_ORGANISATION = regex(
    r"\b(?:Inc|Ltd|LLC|Corp|Corporation|GmbH|Labs?|Bank|University|Institute|College|Hospital|Foundation|Technologies"
    r"|Systems|Google|Microsoft|Amazon|Apple|Meta|Netflix|IBM)\b"
)
_PROJECT = regex(rf"^project | (?:{_PROJECT_NOUNS})$|^[a-z\d]+[-_][a-z\d_-]+$")


def kind_by_shape(name: str) -> EntityKind:
    """Guess an entity's kind from its name alone."""
    lower = name.lower()
    if lower in TOOLS:
        return "tool"
    if lower in PLACES:
        return "place"
    if lower.startswith("team ") or lower.endswith((" team", " squad", " department")):
        return "team"
    if _ORGANISATION.search(name):
        return "organisation"
    return "project" if _PROJECT.search(name) or lower.startswith("project ") else "other"


def clean_name(name: str) -> str | None:
    """Remove the ordinary words that a capital or an article put in front of a name. None if no name is left."""
    words = name.split()
    if len(words) > 1 and words[0] in ("Project", "Team", "New", "Will", "May"):
        return name
    if len(words) > 2 and words[0].lower() in ("the", "our"):
        return " ".join(words[2:] if words[1] == "new" and len(words) > 3 else words[1:])
    if name[0].islower() and words[0] not in ("the", "our"):
        return name
    while words and words[0].lower() in NOT_NAMES and words[0] != "US":
        words.pop(0)
    return " ".join(words) if words and len(words[0]) + len(words) > 2 else None
