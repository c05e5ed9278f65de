"""A Parquet file's rows, as JSON Lines."""

from collections.abc import Iterator
from typing import Any

from patternmart.errors import BadInput, Failure
from patternmart.files.json_values import to_json_lines
from patternmart.files.lines import MAX_LINE_LENGTH, Lines
from patternmart.files.source import Source

_BATCH_ROWS = 1000
_PANDAS_ROW_NUMBERS = "__index_level_0__"


def parquet_lines(source: Source) -> Iterator[Lines]:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError as error:
        raise Failure(
            "Reading Parquet needs pyarrow.", "Install patternmart with its extra: [parquet]"
        ) from error

    number = 1
    try:
        file = pq.ParquetFile(source.file, buffer_size=1 << 16, pre_buffer=False)
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            texts = to_json_lines(_objects(pa, batch))
            if max(map(len, texts), default=0) > MAX_LINE_LENGTH:
                raise BadInput(f"A row is longer than {MAX_LINE_LENGTH:,} characters.")
            yield Lines(range(number, number + len(texts)), texts)
            number += len(texts)
    except (pa.ArrowException, OSError, ValueError, OverflowError, TypeError) as error:
        raise BadInput(f"The Parquet file cannot be read: {error}") from error


def _objects(pa: Any, batch: Any) -> list[dict[str, Any]]:
    columns = {
        name: _values(pa, column)
        for name, column in zip(batch.schema.names, batch.columns, strict=True)
        if name != _PANDAS_ROW_NUMBERS
    }
    return [
        {name: value for name, value in zip(columns, row, strict=True) if value is not None}
        for row in zip(*columns.values(), strict=True)
    ]


def _values(pa: Any, column: Any) -> Any:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", column.type.tz and "UTC"), safe=False)
    elif pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        # Older writers do not mark their text as such.
        column = column.cast(pa.string())
    elif pa.types.is_float32(column.type):
        # Widened directly, 0.1 would be 0.10000000149.
        column = column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_nested(column.type):
        return column.to_pylist(maps_as_pydicts="lossy")
    return column.to_pylist()
