"""Sets of cells as rows of bits, and the number of cells that each two of them share.

See "Counting shared cells" in docs/methods/cotan.md.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from coexact.compute import blocks, kernel, map_threads
from coexact.lanes import LANES_BYTES, load, lowest_bit, store, zeros_for

Bits = NDArray[np.uint64]

TILE = 8 * LANES_BYTES  # sets whose counts advance together
LANES = TILE // 32
GROUP = 8  # cells added at once
BAND = 2048  # all rows pass so many cells together, which stay in the cache meanwhile
RUN = 248  # the most whole groups that 8-bit counters can hold


def pack_rows(flags: ArrayLike) -> Bits:
    """Pack a boolean sets × cells array: cell c is bit c % 64 of word c // 64."""
    packed = np.packbits(np.asarray(flags, dtype=bool), axis=1, bitorder="little")
    return np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view(np.uint64)


def unpack_rows(bits: Bits, cells: int) -> NDArray[np.bool_]:
    return np.unpackbits(bits.view(np.uint8), axis=1, count=cells, bitorder="little").view(bool)


def count_bits(bits: Bits) -> NDArray[np.int64]:
    """The size of each set."""
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no load of 64 bytes straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + LANES_BYTES, np.uint8)
    return raw[-raw.ctypes.data % LANES_BYTES :][:size].view(dtype).reshape(shape)


class SharedCounter:
    """Counts the cells that any sets share with each of the sets `bits[columns]` (default: all).

    Build it once and call `count` for one strip of rows after another, from any number of threads.
    """

    def __init__(self, bits: Bits, columns: ArrayLike | None = None, *, threads: int | None = 1) -> None:
        order = np.arange(len(bits)) if columns is None else np.asarray(columns, dtype=np.int64)
        self.columns = len(order)
        self.width = -(-len(order) // TILE) * TILE
        # One more cell than there are, in no set, fills up the last group.
        self._tiles = aligned_zeros((self.width // TILE, 64 * bits.shape[1] + 1, LANES), np.int32)
        self._sizes = np.zeros(self.width, np.int32)
        bits = np.ascontiguousarray(bits)

        def fill(part: range) -> None:
            span = slice(part.start, part.stop)
            _fill_tile(bits, order[span], self._tiles[part.start // TILE], self._sizes[span])

        map_threads(fill, blocks(range(len(order)), TILE), threads, "Packing")

    def count(self, rows: Bits, out: NDArray[np.int32] | None = None) -> NDArray[np.int32]:
        """A rows × columns array. `out`, to reuse memory, has at least as many rows and `width` columns."""
        if out is None:
            out = np.empty((len(rows), self.width), np.int32)
        _count(np.ascontiguousarray(rows), count_bits(rows), self._tiles, self._sizes, out)
        return out[: len(rows), : self.columns]


def shared_counts(rows: Bits, columns: Bits) -> NDArray[np.int32]:
    """For each row of `rows` and each of `columns`, the number of bits set in both."""
    return SharedCounter(columns).count(rows)


@kernel()
def _fill_tile(
    bits: Bits, sets: NDArray[np.int64], tile: NDArray[np.int32], sizes: NDArray[np.int32]
) -> None:
    for first in range(0, bits.shape[1], BAND // 64):
        for place in range(len(sets)):
            lane, bit, size = place % LANES, 1 << (place // LANES), 0
            for position in range(first, min(first + BAND // 64, bits.shape[1])):
                word = bits[sets[place], position]
                while word:
                    tile[np.uint64(64 * position + lowest_bit(word)), lane] |= bit
                    word &= word - np.uint64(1)
                    size += 1
            sizes[place] += size


@kernel()
def _count(
    rows: Bits, row_sizes: NDArray[np.int64], tiles: NDArray[np.int32], sizes: NDArray[np.int32], out: Any
) -> None:
    no_cell = tiles.shape[1] - 1
    # The work grows with a set's size, so one that holds most cells is counted through its complement.
    starts = np.zeros(len(rows) + 1, np.int64)
    for row in range(len(rows)):
        listed = min(row_sizes[row], no_cell - row_sizes[row])
        starts[row + 1] = starts[row] + (listed + GROUP - 1) // GROUP * GROUP
    cells = np.full(starts[-1], no_cell, np.uint32)
    for row in range(len(rows)):
        end = np.uint64(starts[row])
        for position in range(rows.shape[1]):
            word = ~rows[row, position] if 2 * row_sizes[row] > no_cell else rows[row, position]
            while word:
                cells[end] = 64 * position + lowest_bit(word)
                word &= word - np.uint64(1)
                end += np.uint64(1)

    for tile in range(len(tiles)):
        for row in range(len(rows)):
            complement = 2 * row_sizes[row] > no_cell
            for column in range(tile * TILE, (tile + 1) * TILE, LANES):
                store(out, (row, column), load(sizes, (column,)) & -int(complement))
        done = starts[:-1].copy()
        for reach in range(BAND, no_cell + BAND, BAND):
            for row in range(len(rows)):
                while done[row] < starts[row + 1] and cells[done[row]] < reach:
                    planes = _add_cells(tiles, tile, cells, done[row], min(done[row] + RUN, starts[row + 1]))
                    _add_planes(planes, -1 if 2 * row_sizes[row] > no_cell else 1, out, row, tile * TILE)
                    done[row] += RUN


@kernel(inline="always")
def _add3(a: Any, b: Any, c: Any) -> Any:
    """A full adder at every bit: the sum and the carry."""
    return a ^ b ^ c, (a & b) | ((a ^ b) & c)


@kernel(inline="always")
def _add_cells(tiles: Any, tile: int, cells: Any, start: int, stop: int) -> Any:
    """Sum the cells' rows of a tile. Plane `pN` holds the bit of value N of each of the 512 sums."""
    p1 = p2 = p4 = p8 = p16 = p32 = p64 = p128 = zeros_for(tiles)
    for first in range(start, stop, GROUP):
        at = np.uint64(first)
        p1, a = _add3(p1, _cell(tiles, tile, cells, at, 0), _cell(tiles, tile, cells, at, 1))
        p1, b = _add3(p1, _cell(tiles, tile, cells, at, 2), _cell(tiles, tile, cells, at, 3))
        p2, c = _add3(p2, a, b)
        p1, a = _add3(p1, _cell(tiles, tile, cells, at, 4), _cell(tiles, tile, cells, at, 5))
        p1, b = _add3(p1, _cell(tiles, tile, cells, at, 6), _cell(tiles, tile, cells, at, 7))
        p2, d = _add3(p2, a, b)
        p4, carry = _add3(p4, c, d)
        p8, carry = p8 ^ carry, p8 & carry
        p16, carry = p16 ^ carry, p16 & carry
        p32, carry = p32 ^ carry, p32 & carry
        p64, p128 = p64 ^ carry, p128 | (p64 & carry)
    return p1, p2, p4, p8, p16, p32, p64, p128


@kernel()
def _cell(tiles: Any, tile: int, cells: Any, at: Any, offset: int) -> Any:
    return load(tiles, (tile, cells[at + np.uint64(offset)], 0))


@kernel(inline="always")
def _add_planes(planes: Any, sign: int, out: Any, row: int, first: int) -> None:
    """Turn bit planes into numbers, four to a lane at first, and add them to a row of `out`."""
    for shift in range(8):
        sums = zeros_for(out)
        for plane in range(8):
            sums = sums | (((planes[plane] >> shift) & 0x01010101) << plane)
        for byte in range(4):
            at = (row, first + (8 * byte + shift) * LANES)
            store(out, at, load(out, at) + ((sums >> 8 * byte) & 0xFF) * sign)
