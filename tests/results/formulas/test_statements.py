import re
from importlib.resources import files
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from workbench.errors import InputError
from workbench.language.script import read_script
from workbench.language.syntax import label_text, quoted
from workbench.results.formulas.latex import TEXT, clauses, plain_text, text
from workbench.results.formulas.statements import model_latex
from workbench.results.typesetting import jointed, typeset


def latex_of(model):
    return model_latex(read_script(model))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("d = a - (b - c)", "d = a - (b - c)"),
        ("d = a - -b", "d = a - (-b)"),
        ("d = -x^2 + (-x)^2", "d = -x^{2} + (-x)^{2}"),
        ("d = a * b / (c + 1)", r"d = \frac{a\,b}{c + 1}"),
        ("d = a / b * c", r"d = a / b \times c"),
        ("d = 2 * 3 * -a", r"d = 2 \times 3 \times (-a)"),
        ("d = 2e-9^2", r"d = (2 \times 10^{-9})^{2}"),
        ("d = 1000000.125 * (x >= 3)", r"d = 1000000.125 \times (x \geq 3)"),
        ("sigma_y = sqrt(tau0) * age", r"\sigma_{y} = \sqrt{\tau_{0}} \times \text{age}"),
        ("beta[1:2] ~ Gamma(2, scale=3)", r"\beta_{1:2} \sim \mathrm{Gamma}(2, \text{scale}\;3)"),
        ("`5% of $x_1` = b", r"\text{5\% of \$x\_1} = b"),
    ],
)
def test_statements_keep_their_meaning(line, expected):
    assert latex_of(f"{line}\nz ~ Normal(0, 1)")[0] == expected


@settings(deadline=None, max_examples=40)
@given(st.text(st.sampled_from(r"""\{}$%_^~&#<>-'"`|=, aé身жب1"""), min_size=1, max_size=12))
@example(r"\frac{1}{")
@example(r"\text{a}\\")
@example("&lt;mstyle <b>")
def test_any_name_or_label_stays_text(name):
    assert plain_text(TEXT.fullmatch(text(name))[1]) == name
    for formula in latex_of(f"{quoted(name + '!')} = theta[{label_text(name)}]\nz ~ Normal(0, 1)"):
        for piece in (piece for clause in jointed(formula).clauses for piece in clause):
            ElementTree.fromstring(piece.svg)


def test_letters_that_the_font_lacks_are_left_to_the_viewer():
    drawn = ElementTree.fromstring(typeset(text("身長 <2>") + "= 31").svg)
    assert [each.text for each in drawn.findall("{*}text")] == ["身長 <2>"]
    assert len(drawn.findall("{*}path")) == 3


def test_every_example_and_a_very_long_statement_can_be_typeset():
    models = [each / "model.txt" for each in (files("workbench.resources") / "examples").iterdir()]
    long = "d = sqrt(" + " + ".join(f"a * x{place} / 3" for place in range(200)) + ")^2\nz ~ Normal(0, 1)"
    for model in [long, *(each.read_text(encoding="utf-8") for each in models if each.is_file())]:
        assert all(jointed(each).clauses for each in latex_of(model))


@pytest.mark.parametrize(
    "latex", [r"\frac{9071}{3.58} + 26", r"x^{27}_{4} + 90", r"\sqrt[3]{78}", r"\mathbf{58} + e^{-61}"]
)
def test_a_shared_layout_draws_the_right_digits_in_the_right_places(latex):
    import ziamath

    def outlines(svg):
        found = []
        for path in ElementTree.fromstring(svg).findall("{*}path"):
            numbers = [float(each) for each in re.findall(r"-?[\d.]+", path.get("d"))]
            left = numbers[0] + float(re.search(r"-?[\d.]+", path.get("transform", "0"))[0])
            found.append((left, (re.sub("[^A-Z]", "", path.get("d")), round(numbers[2] - numbers[0]))))
        return [outline for _, outline in sorted(found)]

    ours = typeset(latex).svg
    assert outlines(ours) == outlines(ziamath.Latex(latex, size=20).svg())


def test_joints_never_fall_inside_a_group_or_a_number():
    assert clauses(r"w = \frac{a + b}{c} - 1234567890.123456789 \times 10^{-9} = \text{a = b}") == [
        ["w"],
        [r"= \frac{a + b}{c}", r"{}- 1234567890.123456789 \times 10^{-9}"],
        [r"= \text{a = b}"],
    ]


def test_faulty_latex_is_refused():
    with pytest.raises(InputError):
        typeset(r"\left( x")
