"""A Markdown paragraph to atoms and back. Emphasis wraps atoms, so it can be divided; a link is one atom."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from sentorder.documents.atoms import Atom, nested, tie
from sentorder.documents.text_source import BREAKABLE, NEWLINE

_STYLES = {"strong": "bold", "b": "bold", "em": "italic", "i": "italic", "s": "struck", "u": "underline"}
_STYLES |= {"a": "link", "code": "code", "sup": "raised"}
_RULES = {
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "autolink": rules_inline.autolink,
    "html_inline": rules_inline.html_inline,
    "entity": rules_inline.entity,
}
_EXTRAS = re.compile(
    r"(?P<note>\[\^[^\]\s]+\]|\^\[(?:[^\[\]]|\[[^\[\]]*\])*\])"
    r"|(?P<formula>\$(?=[^\s\d])[^$]+(?<=\S)\$(?!\d))"
    rf"|(?P<line_break>(?:\\|<br ?/?>)[ \t]*{NEWLINE}[ \t]*|<br ?/?>)"
)
_PIECE = re.compile(rf"(?<![ \t])(?:(?P<hard> {{2,}}{NEWLINE}[ \t]*)|(?P<soft>[ \t]*{NEWLINE}[ \t]*))|.", re.DOTALL)
_HTML_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_MARKUP = set("\\*_`[]<>&~$^")


def _verbatim(state: StateInline, silent: bool) -> bool:
    """markdown-it keeps no positions. This rule lets its own rules find a thing's end, and keeps the source."""
    start = state.pos
    if extra := _EXTRAS.match(state.src, start, state.posMax):
        kind, state.pos = extra.lastgroup, extra.end()
    elif not (kind := next((name for name, rule in _RULES.items() if rule(state, True)), None)):
        return False
    if not silent:
        state.push(kind or "", "", 0).content = state.src[start : state.pos]
    return True


PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("inline")
_READER = MarkdownIt("commonmark").enable("strikethrough")
_KEEPER = MarkdownIt("commonmark").enable("strikethrough").disable([*_RULES, "newline"])
_KEEPER.inline.ruler.after("text", "verbatim", _verbatim)


def read(source: str, links: dict[str, Any]) -> list[Atom]:
    atoms: list[Atom] = []
    wrappers: tuple[Token, ...] = ()
    open_tags: dict[str, int] = {}
    for token in _KEEPER.inline.parse(source, _KEEPER, links, []):
        styles = frozenset(_STYLES[tag] for tag in [*(w.tag for w in wrappers), *open_tags] if tag in _STYLES)
        if token.nesting:
            wrappers = (*wrappers, token) if token.nesting > 0 else wrappers[:-1]
        elif token.type == "text":
            readings = {"hard": "\n", "soft": " "}
            pieces = _PIECE.finditer(token.content)
            atoms += [Atom(readings.get(p.lastgroup or "", p[0]), p[0], wrappers, styles) for p in pieces]
        else:
            text, own_styles = _reading(token, links)
            atoms.append(Atom(text, token.content, wrappers, styles | own_styles))
            if token.type == "html_inline" and (tag := _HTML_TAG.match(token.content)):
                if not tag[1]:
                    open_tags.setdefault(tag[2].lower(), len(atoms) - 1)
                elif tag[2].lower() in open_tags:
                    tie(atoms, open_tags.pop(tag[2].lower()), len(atoms) - 1)
    return atoms


def _reading(token: Token, links: dict[str, Any]) -> tuple[str, set[str]]:
    match token.type:
        case "note":
            return "", {"note"}
        case "line_break":
            return "\n", set()
        case "formula":
            return token.content, {"code"}
    parts = _READER.inline.parse(token.content, _READER, links, [])
    texts = (" " if part.tag == "br" else part.content for part in parts if part.type not in ("image", "html_inline"))
    return "".join(texts), {_STYLES[part.tag] for part in parts[:1] if part.tag in _STYLES}


def link_target(source: str, links: dict[str, Any]) -> str | None:
    parts = _READER.inline.parse(source, _READER, links, [])
    return next((str(part.attrs["href"]) for part in parts if part.type == "link_open"), None)


def spell(atoms: Sequence[Atom], links: dict[str, Any]) -> str:
    """In the author's own marks, unless the new order would change their meaning. Then with escapes, or with tags."""
    escaped = [atom._replace(source="\\" + atom.source) if atom.source in _MARKUP else atom for atom in atoms]
    for source in map(_spelt, (atoms, escaped)):
        if list(_looks(read(source.replace(BREAKABLE, " "), links))) == list(_looks(atoms)):
            return source
    return _spelt(escaped, as_tags=True)


def _spelt(atoms: Sequence[Atom], depth: int = 0, *, as_tags: bool = False) -> str:
    pieces = []
    for wrapper, members in nested(atoms, depth):
        if wrapper is None:
            pieces += [atom.source for atom in members]
        else:
            opening, closing = (f"<{wrapper.tag}>", f"</{wrapper.tag}>") if as_tags else (wrapper.markup,) * 2
            pieces += [opening, _spelt(members, depth + 1, as_tags=as_tags), closing]
    return "".join(pieces)


def _looks(atoms: Sequence[Atom]) -> Iterator[tuple[str, frozenset[str]]]:
    return ((atom.text, atom.styles) for atom in atoms if not atom.text.isspace())
