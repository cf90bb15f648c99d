"""Opening a user's Parquet file, whether it is a trace or a log."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many
from rulescout.core.files import reading


@contextmanager
def open_parquet(path: Path) -> Iterator[Any]:
    """A Parquet file whose text stays coded. A fault that is met while reading it is an InputError."""
    with reading(path), path.open("rb") as source:
        try:
            about = pq.read_metadata(source)
            text = [column.path for column in about.schema if column.physical_type == "BYTE_ARRAY"]
            yield pq.ParquetFile(
                source,
                metadata=about,
                read_dictionary=text,
                pre_buffer=False,
                page_checksum_verification=True,
            )
        except MemoryError:
            raise
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(f"cannot be read as Parquet: {str(error).strip()}", path) from None


def check_size(file: Any, path: Path) -> None:
    """Refuse a Parquet file that would expand to more than may be read into memory."""
    groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
    if sum(map(_most_values, groups)) > limits.LOG_ROWS:
        raise InputError(too_many("rows", limits.LOG_ROWS), path)
    if sum(group.total_byte_size for group in groups) > limits.LOG_BYTES:
        raise InputError(too_many("bytes, once unpacked", limits.LOG_BYTES), path)


def _most_values(group: Any) -> int:
    """Its rows, or more if a column holds lists."""
    return max((int(group.column(place).num_values) for place in range(group.num_columns)), default=0)
