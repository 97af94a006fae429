from homein.graph.resolver.hierarchy import Hierarchy


def test_specialisations_that_inherit_from_each_other_take_bounded_work(project, monkeypatch):
    """Each base may mean any of its namesakes, and following all their orders takes minutes."""
    kinds = "".join(
        f"template <typename Char> struct formatter<kind_{n}, Char> : formatter<kind_{n + 1}, Char> {{\n"
        f"  int format_kind_{n}(int value) {{ return write_padded(value); }}\n}};\n"
        for n in range(12)
    )
    bases, asked = Hierarchy._bases, []

    def counted(hierarchy, instance):
        asked.append(instance)
        assert len(asked) < 20_000
        return bases(hierarchy, instance)

    monkeypatch.setattr(Hierarchy, "_bases", counted)
    served = project({"chrono.h": f"int write_padded(int value) {{ return value; }}\n{kinds}"})
    assert "format_kind_3" in served.retrieve(task="the formatter pads kind 3 wrongly in format_kind_3")["text"]
    assert asked
