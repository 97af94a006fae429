"""How each language looks a name up."""

from dataclasses import dataclass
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


_JVM = Dialect(
    "jvm", "package", has_implicit_self=True, has_overloads=True, constructors="constructor", module_separator="."
)
_C = Dialect("c", has_implicit_self=True, wrappers="unique_ptr shared_ptr optional reference_wrapper")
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
    "rust": Dialect("rust", "file", module_separator="::", wrappers="Box Rc Arc Pin Cow Ref RefMut MutexGuard"),
    "java": _JVM,
    "kotlin": _JVM,
    "scala": _JVM,
    "csharp": Dialect(
        "csharp", "package", has_implicit_self=True, has_overloads=True, wrappers="Task ValueTask", imports_all=True
    ),
    "php": Dialect("php", "package", constructors="__construct"),
    "cpp": _C,
    "objc": _C,
    "swift": Dialect("swift", has_implicit_self=True, has_overloads=True, constructors="init"),
    "dart": Dialect("dart", has_implicit_self=True, wrappers="Future FutureOr"),
    "ruby": Dialect("ruby", has_implicit_self=True, is_dynamic=True, constructors="initialize"),
    "elixir": Dialect("elixir", has_implicit_self=True),
    "lua": Dialect("lua", is_dynamic=True),
}  # fmt: skip


def dialect_of(language: str) -> Dialect:
    family = (LANGUAGES[language].family if language in LANGUAGES else "") or language
    return _DIALECTS.get(family) or Dialect(family, has_receivers=False)
