"""Python's lists of lists as arrays, read through the interpreter's stable C interface.

Flattening them in Python takes several times as long as mining them at a high support. These loops
keep the interpreter's lock, and know an object by its address.
"""

from typing import Any

import numpy as np
from numba import types

from tenfold.arrays import IntArray
from tenfold.compiling import Loop, compiled

_OBJECT = types.intp
_external: Any = types.ExternalFunction
_list_size = _external("PyList_Size", types.intp(_OBJECT))
_list_item = _external("PyList_GetItem", _OBJECT(_OBJECT, types.intp))
_whole = _external("PyLong_AsSsize_t", types.intp(_OBJECT))
_new_whole = _external("PyLong_FromSsize_t", _OBJECT(types.intp))
_lookup = _external("PyDict_GetItemWithError", _OBJECT(_OBJECT, _OBJECT))
_store = _external("PyDict_SetItem", types.intc(_OBJECT, _OBJECT, _OBJECT))
_hash = _external("PyObject_Hash", types.intp(_OBJECT))
_text_length = _external("PyUnicode_GetLength", types.intp(_OBJECT))
_compare_texts = _external("PyUnicode_Compare", types.intc(_OBJECT, _OBJECT))
_release = _external("Py_DecRef", types.void(_OBJECT))
_forget_error = _external("PyErr_Clear", types.void())

_SMALL_NUMBERS = 2**17
_TEXT_SLOTS = 2**16


def _locked(loop: Loop) -> Loop:
    return compiled(loop, nogil=False)


def flattened(baskets: list[Any]) -> tuple[IntArray, IntArray, list[Any] | None] | None:
    """Where each basket starts, each entry's code, and the value of each code.

    Small whole numbers are their own codes, and then there are no values. The whole result is None
    unless every basket is a list of hashable values.
    """
    starts = np.zeros(len(baskets) + 1, np.int64)
    if not _find_starts(id(baskets), starts):
        return None
    codes = np.empty(starts[-1], np.uint32)
    if _read_numbers(id(baskets), starts, codes, max(_SMALL_NUMBERS, len(codes))):
        return starts, codes, None
    known: dict[Any, int] = {}
    texts = np.zeros((_TEXT_SLOTS, 2), np.intp)
    if _read_values(id(baskets), starts, codes, id(known), texts):
        return starts, codes, list(known)
    return None


@_locked
def _find_starts(baskets: int, starts: Any) -> bool:
    for basket in range(len(starts) - 1):
        row = _list_item(baskets, basket)
        size = _list_size(row) if row else -1
        if size < 0:
            _forget_error()
            return False
        starts[basket + 1] = starts[basket] + size
    return True


@_locked
def _read_numbers(baskets: int, starts: Any, codes: Any, bound: int) -> bool:
    for basket in range(len(starts) - 1):
        row, first = _list_item(baskets, basket), starts[basket]
        for at in range(starts[basket + 1] - first):
            value = _list_item(row, at) if row else 0
            number = _whole(value) if value else -1
            if not 0 <= number < bound:
                _forget_error()
                return False
            codes[np.uint64(first + at)] = number
    return True


@_locked
def _read_values(baskets: int, starts: Any, codes: Any, known: int, texts: Any) -> bool:
    """`texts` holds, by hash, the address and the code of a text: a shortcut past `known`."""
    size = 0
    for basket in range(len(starts) - 1):
        row, first = _list_item(baskets, basket), starts[basket]
        for at in range(starts[basket + 1] - first):
            value = _list_item(row, at) if row else 0
            hashed = _hash(value) if value else -1
            slot = np.uint64(hashed & (_TEXT_SLOTS - 1))
            if hashed != -1 and texts[slot, 0] and _compare_texts(texts[slot, 0], value) == 0:
                codes[np.uint64(first + at)] = texts[slot, 1]
                continue
            _forget_error()
            code = _code_of(known, value, size) if hashed != -1 else -1
            if code == size:
                size += 1
                if not texts[slot, 0] and _text_length(value) >= 0:
                    texts[slot, 0], texts[slot, 1] = value, code
            _forget_error()
            if code < 0:
                return False
            codes[np.uint64(first + at)] = code
    return True


@_locked
def _code_of(known: int, value: int, new_code: int) -> int:
    """`known.setdefault(value, new_code)`, or -1 where that would raise."""
    found = _lookup(known, value)
    if found:
        code: int = _whole(found)
        return code
    _forget_error()
    number = _new_whole(new_code)
    is_stored = number != 0 and _store(known, value, number) == 0
    _release(number)
    return new_code if is_stored else -1
