"""Tells a secret's value from the stand-ins, references and prose that are written in its place."""

import re

from homein.workspace.tables import words

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CHARACTER_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+")
_TEMPLATE = re.compile(
    r"\$[{(]|\{\{|\{%|#\{|<%|%\(\w+\)|^\$(?:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_.]*|\d)$|^%[sdvrq]$|^%\w+%$|^@\w+@$"
    r"|\{[\w.\[\]'\"()]*\}|^<.*>$|^\[.*\]$|^__\w+__$|\.\.\.|…|\*\*\*|[xX]{4}|^(?:~|\.{0,2})/[\w.-]+/|^\w+://|^ENC[\[(]"
)
_GENERATED_KEY_CHARS = 32
_STAND_IN_OPENERS = words("your example dummy fake placeholder changeme change replace insert enter sample todo")
_STAND_IN_WORDS = _STAND_IN_OPENERS | words("""
    a the my some me it here this is not no in to of be new old bad wrong invalid valid incorrect other another real
    pass password passwd pwd passphrase secret token key api apikey access auth private client app user username name
    db database value string str text test tests testing mock foo bar baz abc xxx xyz redacted masked hidden empty
    none null nil true false yes on off required optional default unknown undefined changeit mypassword mysecret mypass
    testpass testpassword yourpassword newpassword include omit same origin write read inherit id bearer basic
""")


def split_words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def is_placeholder(value: str) -> bool:
    """A template, a reference, or words such as `your-api-key` that stand for a secret."""
    if template := _TEMPLATE.search(value):
        # A generated key with punctuation holds `${` or `{a}` by chance.
        return template.start() == 0 or len(value) < _GENERATED_KEY_CHARS or " " in value or not is_random(value)
    if len(set(value)) <= 2 or not any(character.isalnum() for character in value):
        return True
    parts = split_words(value)
    if not parts or sum(character.isdigit() for character in value) > 1:
        return False
    return parts[0] in _STAND_IN_OPENERS or _STAND_IN_WORDS.issuperset(parts)


def is_random(value: str) -> bool:
    """Whether letters, digits and case alternate as they do in a generated value, and not in a name."""
    runs = _CHARACTER_RUN.findall(value)
    numbers = sum(run.isdigit() for run in runs)
    if len(runs) < 4 or "xxxx" in value.lower():
        return False
    return (numbers >= 2 and numbers < len(runs)) or sum(map(len, runs)) < 3 * len(runs)


def is_filler(key: str) -> bool:
    """Whether something with a provider's prefix is a documentation example or an ordinary name."""
    if "xxxxxx" in key.lower() or "your" in split_words(key[:40])[:4]:
        return True
    return key.startswith("sk-") and key.islower() and not any(len(part) >= 20 for part in key.split("-"))
