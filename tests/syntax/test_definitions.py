"""Definitions that have no plain `def` or `class` of their own, as `read` and a search meet them."""

import pytest

from homein.syntax import parse

HOOKS = """\
export const { guard, login: enter, store: { reset }, tries = 3 } = makeAuth();
export const [first, second] = pair();
const Row = React.memo(forwardRef((props, ref) => {
  const choose = useCallback(async (item) => {
    props.onPick(item);
  }, []);
  const width = useMemo(() => 12, []);
  return null;
}));
const Cell = memo(function Cell() {});
export default function () {
  return "page";
}
"""
SERVICE = """\
export class Orders {
  constructor(
    private readonly repo: Repo,
    plain: number,
    readonly clock?: Clock,
  ) {}
}
interface Router {
  <T>(path: T): Route<T>

  // With a handler.
  <T, H>(path: T, handler: H): Route<T>
  <
    T,
  >(path: T, ...rest: unknown[]): [T]
}
export class Factory {}
"""
LOMBOK = """\
@Data
class Seat {
    private final String rowCode;
    private boolean taken;
    static int count;
}
class Hall {
    @Getter
    private int size;
    private int doors;
}
record Span(int from, String... notes) {}
"""
KOTLIN = """\
val String.slug: String get() = lowercase()
fun <T> List<T>?.second(): T? = null
class Shelf {
    companion object Maker {
        const val DEPTH = 3
    }
    init {
        val scratch = 1
    }
    val books by lazy {
        val loaded = 2
    }
}
"""
RUBY = """\
class Lift
  define_method(:descend) do
    floor - 1
  end
  alias down descend
  alias_method :sink, :descend
  Stop = Struct.new(:floor)
  def []=(key, value)
    @stops[key] = value
  end
end
"""
CPP = """\
class UIAPI Window : public Base {
  void show();
};
class CORE_API DEPRECATED("no") Frame final {
  bool operator==(const Frame& other) const { return same(other); }
  int operator()(int at) const { return cell(at); }
};
ON_SIGNAL(reload_config) {
  load(7);
}
static int EXPORTED(open_port)(int number) { return number; }
TEST_CASE("frames compare") {
  check();
}
"""
C = """\
#define STDIN_MARK "/*stdin"
#define HEADER (3 /* magic */ + 4)
static COMMAND(list_keys) { reply(); }
SYSCALL_DEFINE1(close_all, int, flags) { return 0; }
"""
OVERLOADS = (
    "".join(f"@typing.overload\ndef widen(value: {kind}) -> str: ...\n\n\n" for kind in ("int", "str", "bytes", "bool"))
    + "def widen(value):\n    return str(value).center(30)\n"
)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("tsx", HOOKS, "guard enter reset tries first second Row() Row.choose() Cell() default()"),
        ("javascript", "export default class { run() {} }", "default default.run()"),
        ("javascript", "const { join } = require('path');\nconst { a, b } = make({ run() {} });", "a b run()"),
        ("typescript", SERVICE, "Orders Orders.constructor() Orders.repo Orders.clock Router Factory"),
        ("java", LOMBOK, "Seat Seat.rowCode Seat.getRowCode Seat.taken Seat.isTaken Seat.setTaken Seat.count "
                         "Hall Hall.size Hall.getSize Hall.doors Span Span.from Span.notes"),
        ("csharp", "record Money(int Cents) { public static Money operator +(Money a, Money b) => a; }",
         "Money Money.Cents Money.operator+()"),
        ("kotlin", KOTLIN, "String.slug List.second() Shelf Shelf.Maker Shelf.DEPTH Shelf.books"),
        ("php", "<?php define('DEPTH', 2); class Bin { function __construct(private int $size, $plain) {} }",
         "DEPTH Bin Bin.__construct() Bin.size"),
        ("ruby", RUBY, "Lift Lift.descend() Lift.down() Lift.sink() Lift.Stop Lift.Stop.floor Lift.[]=()"),
        ("swift", "struct Tag { static func == (a: Tag, b: Tag) -> Bool { true } }", "Tag Tag.==()"),
        ("python", "LOW, HIGH = 1, 9", "LOW HIGH"),
        ("cpp", CPP, "Window Window.show Frame Frame.operator==() Frame.operator()() reload_config() open_port() "
                     "frames compare"),
        ("c", C, "STDIN_MARK HEADER list_keys() close_all()"),
    ],
    ids=lambda value: value if value.isalpha() else "",
)  # fmt: skip
def test_what_a_file_defines(language, text, expected):
    found = [item.qualified + ("()" if item.kind == "function" else "") for item in parse(text, language).definitions]
    assert " ".join(found) == expected


@pytest.mark.parametrize(
    ("target", "line"),
    [
        ("choose", "props.onPick(item);"),
        ("hooks.jsx#enter", "makeAuth()"),
        ("hooks.jsx#default", 'return "page"'),
        ("Orders.repo", "private readonly repo"),
        ("Seat.getRowCode", "String rowCode"),
        ("String.slug", "lowercase()"),
        ("Shelf.Maker.DEPTH", "DEPTH = 3"),
        ("descend", "floor - 1"),
        ("Lift#[]=", "@stops[key] = value"),
        ("reload_config", "load(7)"),
        ("Frame::operator ==", "same(other)"),
        ("Frame::operator()", "cell(at)"),
        ("widen", "center(30)"),
    ],
)
def test_read_sends_the_definition(project, target, line):
    files = {"hooks.jsx": HOOKS, "orders.ts": SERVICE, "Seat.java": LOMBOK, "Shelf.kt": KOTLIN, "lift.rb": RUBY}
    served = project(files | {"ui.cpp": CPP, "text.py": OVERLOADS})
    assert line in served.retrieve(read=[target])["text"]


@pytest.mark.parametrize("show", ["places", "code"])
def test_a_name_gets_the_body_behind_its_overload_stubs(project, show):
    assert "center(30)" in project({"text.py": OVERLOADS}).retrieve(task="widen", show=show)["text"]


@pytest.mark.parametrize("show", ["places", "code"])
@pytest.mark.parametrize("written", ["Money operator<", "Money::operator<"])
def test_the_operator_that_a_task_names_comes_first(project, show, written):
    others = "".join(
        f"  Money& operator{sign}=(Money money) {{\n    apply(money);  // money with money\n    return *this;\n  }}\n"
        for sign in "+-*/%^&|"
    )
    less = "  bool operator<(Money other) {\n    return cents < other.cents;\n  }\n"
    served = project({"money.hpp": f"class Money {{\n{others}{less}}};\n"})
    reply = served.retrieve(task=f"{written} gives the wrong order", show=show, max_tokens=400)
    assert reply["places" if show == "places" else "chunks"][0]["symbol"] == "Money.operator<"
