"""Finding words anywhere in a trace. The index only narrows down which traces are read."""

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from skills_app.analysis.search_text import spellings_of
from skills_app.models import Trace
from skills_app.models.traces import search_token
from skills_app.queries.ids import sent_id

# The index gives all matches in no order. Where the newest `SAMPLED` traces have `PLENTY` of them,
# reading from the newest on fills a list sooner.
SAMPLED, PLENTY = 20_000, 1_001
# A sample that comes close is made this many times wider.
_WIDER = 3
_MOST_GRAMS = 60
_IDS = ("key", "conversation_id", "user_id")
_BY_ID = [f"SELECT id FROM {Trace._meta.db_table} WHERE {column} = %s" for column in _IDS]

Lookup = tuple[str, list[str]]


def search_traces(traces: QuerySet[Trace], search: str) -> QuerySet[Trace]:
    """Those that have all its words, or whose own, conversation's or customer's id it is."""
    spellings = spellings_of(search, search_token)
    ids = {column: sent_id(column, search) for column in _IDS}
    matches = Q(*ids.items(), _connector=Q.OR)
    for words in spellings:
        matches |= Q(*(Q(text__contains=word) for word in words))
    found = traces.filter(matches)
    if _are_plentiful(found, traces):
        return found
    is_sqlite = connection.vendor == "sqlite"
    if is_sqlite and "trace_grams" not in connection.introspection.table_names():
        return found
    lookups = [(_in_sqlite if is_sqlite else _in_postgresql)(words) for words in spellings]
    sql = " UNION ALL ".join([*_BY_ID, *(sql for sql, _values in lookups)])
    values = [*ids.values(), *(each for _sql, values in lookups for each in values)]
    # The planner takes an array to be short, and so starts from it whatever its statistics say.
    return found.filter(pk__in=RawSQL(sql if is_sqlite else f"SELECT unnest(ARRAY({sql}))", values))


def _are_plentiful(found: QuerySet[Trace], traces: QuerySet[Trace]) -> bool:
    for sampled in (SAMPLED, _WIDER * SAMPLED):
        edge = traces.values_list("time", flat=True)[sampled : sampled + 1].first()
        count = PLENTY if edge is None else found.filter(time__gte=edge)[:PLENTY].count()
        if count == PLENTY or count * _WIDER < PLENTY:
            break
    return count == PLENTY


def _in_postgresql(words: tuple[str, ...]) -> Lookup:
    return "SELECT id FROM trace_grams WHERE grams @> trace_grams_of(%s)", [" ".join(words)]


def _in_sqlite(words: tuple[str, ...]) -> Lookup:
    """A word of one or two characters is looked up as all the runs of three that it begins."""
    grams = [word[at : at + 3] for word in words for at in range(len(word) - 2)][:_MOST_GRAMS]
    parts, values = [], []
    if grams:
        parts.append("SELECT rowid FROM trace_grams WHERE trace_grams MATCH %s")
        values.append(" AND ".join('"{}"'.format(gram.replace('"', '""')) for gram in grams))
    for word in _telling([word for word in words if len(word) < 3], at_least=0 if grams else 1):
        parts.append("SELECT doc FROM trace_gram_places WHERE term >= %s AND term <= %s")
        values += [word, word + "\U0010ffff" * 2]
    return f"SELECT * FROM ({' INTERSECT '.join(parts)})", values


def _telling(words: list[str], at_least: int) -> list[str]:
    """Without those, such as "a" and 的, that cost much to look up and rule out little."""
    texts = list(Trace.objects.values_list("text", flat=True)[:200]) if words else []
    seen = {word: sum(word in text for text in texts) for word in words}
    rarest = sorted(seen, key=seen.__getitem__)
    return [word for word in rarest if seen[word] < len(texts) / 5] or rarest[:at_least]
