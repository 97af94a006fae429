"""How each language looks a name up."""

from dataclasses import dataclass, replace
from typing import Literal

from homein.syntax.languages import LANGUAGES

Reach = Literal["file", "folder", "package", "project"]


@dataclass(frozen=True)
class Dialect:
    kin: str  # languages of one kin can use each other's names
    reach: Reach = "project"  # how far a top-level name is seen without an import
    has_implicit_self: bool = False  # a bare name may be a member of the class around it
    has_receivers: bool = True  # its query says what stands before a dot
    is_dynamic: bool = False  # a module or a function may be held by any variable
    is_structural: bool = False  # a type may fit an interface that it does not name
    has_overloads: bool = False
    constructors: str = ""  # the lists are separated by spaces; a method named after its class is always one
    wrappers: str = ""  # generic types through which a member of the first argument is reached
    module_separator: str = ""  # if a module's members include the modules below it
    imports_all: bool = False  # an import that names nothing brings every name
    needs_import: bool = False  # a name that no import brings is only guessed at
    has_defaults: bool = False  # an overload may be given fewer arguments than it takes
    has_extensions: bool = False  # the project may add methods to any type, a library's too
    has_sides: bool = False  # a class and its instances may each have a member of one name
    has_extension_blocks: bool = False  # a block in any file may add base types
    reopens: str = ""  # kinds of definitions that are one thing wherever their full name is defined
    has_getters: bool = False  # a member of a library's value may give something without a call
    exports_one_value: bool = False  # a module is the value that it returns


_JAVA = Dialect(
    "jvm", "package", has_implicit_self=True, has_overloads=True, constructors="constructor", module_separator="."
)
_C = Dialect(
    "c",
    has_implicit_self=True,
    wrappers="unique_ptr shared_ptr optional reference_wrapper",
    reopens="module",
    has_getters=True,
)
_DIALECTS = {
    "python": Dialect(
        "python", "file", is_dynamic=True, is_structural=True, constructors="__init__ __new__", module_separator=".",
        wrappers="Optional Final ClassVar Annotated Awaitable Type type Required NotRequired Mapped",
    ),
    "javascript": Dialect(
        "javascript", "file", is_dynamic=True, is_structural=True, constructors="constructor",
        wrappers="Promise Awaited Readonly Partial Required NonNullable Pick Omit InstanceType",
    ),
    "go": Dialect("go", "folder", is_structural=True),
    "rust": Dialect(
        "rust", "file", has_extensions=True, has_getters=True, has_extension_blocks=True,
        wrappers="Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard",
    ),
    "java": _JAVA,
    "kotlin": replace(_JAVA, has_getters=True, has_defaults=True, has_extensions=True),
    "scala": replace(_JAVA, has_getters=True, has_defaults=True, has_extensions=True),
    "csharp": Dialect(
        "csharp", "package", has_implicit_self=True, has_overloads=True, wrappers="Task ValueTask", imports_all=True,
        has_defaults=True, has_extensions=True, has_getters=True, reopens="module",
    ),
    "php": Dialect("php", "package", constructors="__construct", has_getters=True),
    "cpp": _C,
    "objc": replace(_C, has_implicit_self=False, has_extension_blocks=True),
    "swift": Dialect(
        "swift", has_implicit_self=True, has_overloads=True, constructors="init", has_defaults=True,
        has_extensions=True, has_extension_blocks=True, has_getters=True,
    ),
    "dart": Dialect(
        "dart", has_implicit_self=True, wrappers="Future FutureOr", imports_all=True, needs_import=True,
        has_extensions=True, has_getters=True,
    ),
    "ruby": Dialect(
        "ruby", has_implicit_self=True, is_dynamic=True, constructors="initialize", has_sides=True,
        reopens="class module", has_getters=True,
    ),
    "elixir": Dialect("elixir", has_implicit_self=True, needs_import=True),
    "lua": Dialect("lua", is_dynamic=True, exports_one_value=True, has_getters=True),
    "zig": Dialect("zig", "file", has_implicit_self=True),
    "haskell": Dialect("haskell", imports_all=True, needs_import=True),
}  # fmt: skip


def dialect_of(language: str) -> Dialect:
    family = (LANGUAGES[language].family if language in LANGUAGES else "") or language
    return _DIALECTS.get(language) or _DIALECTS.get(family) or Dialect(family, has_receivers=False)
