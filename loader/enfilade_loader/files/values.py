"""Cells to text, numbers, flags and lists, however a spreadsheet spelled them."""

import html
import re
from collections import Counter

import polars as pl

from enfilade_loader.files.headers import words
from enfilade_loader.files.sheet import Sheet, plain
from enfilade_loader.tables import FLAG, NUMBER, TEXT

BLOCKS = "p|br|div|li|ul|ol|h[1-6]|tr|table|blockquote|hr"
INLINE = "a|b|i|u|s|em|strong|span|font|sup|sub|small|big|cite|q|img|td|th|tbody|thead|html|body|o:p"
#: Only real tags count, so that "<untitled>" and "a < b" stay as they are.
ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>"
MARKUP = rf"(?i)</?(?:{BLOCKS}|{INLINE}|script|style){ATTRIBUTES}|<!--|&#?\w+;"
#: Taking these out of a title would take words with them, so such a title stays as it is.
NOT_FORMATTING = r"(?i)<(?:script|style|img|!--)"
AWAY = "(?i)" + "|".join(words("away"))
#: Columns with such names hold codes, whatever they look like.
CODES = r"(?i)(^|[\W_])(id|no|nr|ref|inv)\.?$|(?-i:[a-z]I[dD])$|number|num[eé]ro|nummer|accession|inventa|^_source"


def as_text(sheet: Sheet, values: pl.Series) -> pl.Series:
    if isinstance(values.dtype, pl.List):
        return values.cast(pl.List(TEXT)).list.join("|").replace("", None)
    if values.dtype.is_float():
        return values.fill_nan(None).cast(TEXT).str.strip_suffix(".0")
    return values.cast(TEXT)


def as_prose(sheet: Sheet, values: pl.Series, *, title: bool = False) -> pl.Series:
    """Text for people to read: no HTML, and one kind of line end."""
    values = as_text(sheet, values)
    if sheet.verbatim:
        return values
    values = values.str.replace_all(r"(_x000D_|\r)+\n?|\x0b", "\n")
    values = values.str.replace_all(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f]", "")
    marked = values.filter(values.str.contains(MARKUP)).unique()
    if title:
        marked = marked.filter(~marked.str.contains(NOT_FORMATTING))
    return values.replace(marked, pl.Series([without_html(cell) or None for cell in marked], dtype=TEXT))


def without_html(cell: str) -> str:
    cell = re.sub(r"(?is)<!--.*?(-->|$)|<(script|style)\b.*?(</\2>|$)", "", cell)
    cell = re.sub(rf"(?i)</?(?:{INLINE}){ATTRIBUTES}", "", cell)
    parts = re.split(rf"(?i)</?(?:{BLOCKS}){ATTRIBUTES}", cell)
    cell = "\n".join(part.strip() for part in parts if part.strip())
    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), cell).replace("\xa0", " ").strip()


def is_nothing(values: pl.Series) -> pl.Series:
    return values.is_null() | values.str.to_lowercase().is_in([word.lower() for word in words("nothing")])


def is_away(values: pl.Series) -> pl.Series:
    """Whether a location says that the work cannot be seen."""
    return (values.str.contains(AWAY) & ~values.str.contains("(?i)" + words("open_storage")[0])).fill_null(
        False
    )


def flags(values: pl.Series) -> pl.Series:
    """Null where a cell is neither yes nor no."""
    meaning = dict.fromkeys(words("yes"), True) | dict.fromkeys(words("no"), False)
    found = values.str.to_lowercase().replace_strict(meaning, default=None, return_dtype=FLAG)
    return found.scatter(is_away(values).arg_true(), False)


def as_flag(sheet: Sheet, values: pl.Series) -> pl.Series:
    values = as_text(sheet, values)
    found = flags(values)
    sheet.refuse(values, found.is_null() & ~is_nothing(values), "is neither yes nor no")
    return found


def as_number(sheet: Sheet, values: pl.Series) -> pl.Series:
    if not values.dtype.is_numeric():
        values = as_text(sheet, values)
    found = values.cast(NUMBER, strict=False)
    if values.dtype != TEXT:
        found = found.fill_nan(None)
    elif found.null_count() > values.null_count() or sheet.delimiter == ";" or sheet.spelling.decimal:
        found = spelled_numbers(sheet, values)
        sheet.refuse(values, found.is_null() & ~is_nothing(values), "is not a number")
    sheet.refuse(values, ~found.is_finite(), "is not a finite number")
    return found


def spelled_numbers(sheet: Sheet, values: pl.Series) -> pl.Series:
    """Numbers with a decimal comma or grouped digits. The column as a whole shows which mark is which."""
    digits = values.str.replace_all(r"(\d)[\s'’](\d{3})", "${1}${2}").str.replace("−", "-")
    readings = {}
    for name, mark, group in (("point", ".", ","), ("comma", ",", ".")):
        fits = digits.str.contains(
            rf"^[+-]?(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{mark}]\d*)?([eE][+-]?\d+)?$"
        )
        number = digits.str.replace_all(group, "", literal=True).str.replace(mark, ".", literal=True)
        readings[name] = number.cast(NUMBER, strict=False).scatter((~fits).arg_true(), None)
    if sheet.spelling.decimal:
        return readings[sheet.spelling.decimal]
    point, comma = readings.values()
    if point.null_count() != comma.null_count():
        return min(point, comma, key=pl.Series.null_count)
    if sheet.delimiter != ";" or digits.str.contains(".", literal=True).any():
        problem = (
            "may have a decimal mark or a thousands mark. Settle it with --decimal point or --decimal comma"
        )
        sheet.refuse(values, point != comma, problem)
    return comma


def as_seconds(sheet: Sheet, values: pl.Series) -> pl.Series:
    """A number of seconds, m:ss or h:mm:ss. Excel puts a day in 1899 before the last."""
    if values.dtype != TEXT or not values.str.contains(":", literal=True).any():
        return as_number(sheet, values)
    parts = values.str.extract_groups(
        r"^(?:1899-12-3\d )?(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)$"
    ).struct.unnest()
    hours, minutes, seconds = parts.cast(NUMBER)
    clock = hours.fill_null(0) * 3600 + minutes * 60 + seconds
    return as_number(sheet, values.clone().scatter(clock.is_not_null().arg_true(), None)).fill_null(clock)


def as_list(sheet: Sheet, values: pl.Series) -> pl.Series:
    """Each cell's distinct items. A cell with none has an empty list."""
    if not isinstance(values.dtype, pl.List):
        values = as_prose(sheet, values).fill_null("")
        separator = "|" if sheet.verbatim else find_separator(sheet, values)
        if separator == "|":
            item = pl.element().str.replace_all(r"\\([|\\])", "${1}")
            values = values.str.extract_all(r"(?s)(\\.|[^|])+").list.eval(item)
        else:
            values = values.str.split(separator)
    item = pl.element() if sheet.verbatim else pl.element().str.strip_chars()
    values = values.cast(pl.List(TEXT)).fill_null([]).list.eval(item.filter(item != ""))
    return values.list.unique(maintain_order=True)


def find_separator(sheet: Sheet, values: pl.Series) -> str:
    """A comma or a slash also occurs inside names, so it separates only where the parts recur apart."""
    cells = values.unique()
    if (given := sheet.spelling.separator) and (
        given == "|" or cells.str.contains(given, literal=True).any()
    ):
        return given
    for separator in "|;\n,/":
        if not (has := cells.str.contains(separator, literal=True)).any():
            continue
        if separator in "|;\n":
            return separator
        parts = cells.str.split(separator).list.eval(pl.element().str.strip_chars()).list.unique()
        every = parts.explode()
        recur = parts.filter(has).explode().unique().is_in(every.filter(every.is_duplicated()).implode())
        if 2 * recur.sum() > len(recur):
            return separator
        sheet.notes.append(
            f"{sheet.name}, column {values.name!r}: {cells.filter(has).sort()[0][:60]!r} is read as one name. "
            f"If it is a list, load with --separator '{separator}'."
        )
    return "|"


def as_label(sheet: Sheet, values: pl.Series) -> pl.Series:
    """A keypad's numbers, which a column of floats turns into 12.0 and 7.0."""
    values = as_text(sheet, values)
    floats = not sheet.verbatim and values.str.contains(r"^\d+\.0$").all()
    return values.str.strip_suffix(".0") if floats else values


def usual_spelling(names: pl.Series) -> dict[str, str]:
    """For names that differ only in case or spacing, the commonest way to write them."""
    counts = Counter(names.drop_nulls())
    keys = {name: " ".join(name.casefold().split()) for name in counts}
    usual = {
        keys[name]: " ".join(name.split()) for name in sorted(counts, key=lambda name: (counts[name], name))
    }
    return {name: usual[key] for name, key in keys.items()}


def as_found(sheet: Sheet, values: pl.Series) -> pl.Series:
    """A column that Enfilade does not know: numbers where no digit is lost, and otherwise text."""
    if isinstance(values.dtype, pl.List):
        return values.list.drop_nulls()
    if values.dtype == FLAG:
        return values
    if values.dtype.is_float() and not re.search(CODES, values.name):
        whole = (values == values.round()) & (values.abs() < 2**53)
        return as_number(sheet, values).cast(pl.Int64 if whole.all() else NUMBER)
    values = as_text(sheet, values)
    if values.null_count() == len(values) or re.search(CODES, values.name) or plain(values.name) == "code":
        return values
    if values.str.contains(r"^(0|-?[1-9][0-9]{0,17})$").all():
        return values.cast(pl.Int64)
    comma = sheet.spelling.decimal == "comma" or sheet.delimiter == ";"
    digits = values.str.replace(r"^(-?\d+),(\d+)$" if comma else r"^(-?\d+),(\d\d?|\d{4,})$", "${1}.${2}")
    found = digits.cast(NUMBER, strict=False)
    kept = found.cast(TEXT).str.strip_suffix(".0").eq_missing(digits.str.strip_suffix(".0"))
    kept |= digits.str.contains(r"^-?\d(\.\d{1,14})?[eE][+-]\d\d$").fill_null(False)
    return found if kept.all() and found.is_finite().all() else as_prose(sheet, values)
