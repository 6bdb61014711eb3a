"""A request's filters, checked against what the user holds and then applied."""

from memstream.models.filters import Filters, conditions_of, unknown_operator
from memstream.models.problems import FieldError
from memstream.recall.documents import FilterMatches
from memstream.store import filters as store
from memstream.store.users import UserStore
from memstream_services.api.problems import invalid


async def find_matches(
    user: UserStore, filters: Filters, *, turns: bool = True, memories: bool = True, is_one_of_several: bool = False
) -> FilterMatches | None:
    # Where several owners are read, one's plain values say nothing about another's.
    for name, wanted in () if is_one_of_several else (filters.metadata or {}).items():
        # An object is compared for equality. If no stored value of that key is an object, it is a mistyped operator.
        is_object = isinstance(wanted, dict) and wanted and conditions_of({name: wanted})[0].operand == [wanted]
        if is_object and await store.has_only_plain_values(user, name):
            raise invalid([FieldError(field="metadata", message=unknown_operator(name, next(iter(wanted))))])
    return await store.matches(user, filters, turns=turns, memories=memories)
