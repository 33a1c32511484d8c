import threading

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from tests.user import pause, wait_until
from workbench.results.formulas import updates
from workbench.ui.formulas import Formulas
from workbench.ui.panels import formula


def test_nothing_is_typeset_until_the_panel_is_seen_and_never_on_the_gui_thread(open_window, monkeypatch):
    threads, jointed = set(), formula.jointed
    monkeypatch.setattr(formula, "jointed", lambda *given: threads.add(threading.current_thread()) or jointed(*given))
    user = open_window("nuisance-calls")
    pause(50)
    assert not threads
    assert user.formulas()["Update"] == ("a_{n} = a_{0} + S = 10 + 11 = 21", "b_{n} = b_{0} + n = 2 + 4 = 6")
    assert len(threads) == 1
    assert threading.main_thread() not in threads


def test_it_follows_a_drag(open_window):
    user, seen = open_window(), []
    user.formulas()

    def look():
        user.catch_up()
        seen.append(user.formulas()["Prior"])

    slider, start = user.slider_point("mu mean")
    user.drag(slider, [start + QPoint(8 * step, 0) for step in range(4)], look)
    assert len(set(seen)) == 3
    assert user.table["Mean (Bayes estimate)"] in user.formulas()["Posterior"][0]
    assert "formula" not in user.veiled()


def test_it_is_veiled_while_it_lags_and_while_the_model_is_faulty(open_window, monkeypatch):
    user, gate, write = open_window(), threading.Event(), updates.update_sections
    user.formulas()
    monkeypatch.setattr(updates, "update_sections", lambda *given: gate.wait(60) and write(*given))
    user.enter("mu mean", 3)
    wait_until(lambda: "formula" in user.veiled())
    assert not any(each.isEnabled() for each in user.window.formula.menu_at(QPoint()).actions())
    gate.set()
    assert "Normal}(3," in user.formulas()["Prior"][0]
    assert "formula" not in user.veiled()
    user.write_model("mu ~ Normal(")
    assert "formula" in user.veiled()


def test_lines_are_broken_to_fit_and_are_copied_as_latex(open_window):
    user = open_window()
    shown, panel = user.formulas(), user.window.formula
    pause(20)
    for widget in (widgets := panel.findChildren(Formulas)):
        placed = widget.placed(250)
        assert max(box.right() for _, box in placed) <= 250
        assert len({round(box.width() / piece.width, 6) for piece, box in placed}) == 1
    part, whole = panel.menu_at(widgets[0].mapTo(panel, QPoint(5, 5))).actions()
    part.trigger()
    assert QGuiApplication.clipboard().text() == rf"\[ {shown['Prior'][0]} \]"
    whole.trigger()
    assert len(QGuiApplication.clipboard().text().splitlines()) == sum(map(len, shown.values()))
