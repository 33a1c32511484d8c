"""The Setup panel: the form of an everyday analysis."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QPushButton, QScrollArea, QToolButton, QWidget

from workbench.controller.controller import Controller
from workbench.controller.status import State, Status
from workbench.phrases import listed
from workbench.project.forms import with_settings
from workbench.ui.panels.base import Panel
from workbench.ui.widgets import Complaint, configured, label, row

if TYPE_CHECKING:
    from workbench.analyses.settings import Setting
    from workbench.ui.panels.fields import Field


class SetupPanel(Panel):
    title = "Setup"
    help_wanted, question_wanted = Signal(), Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.help = configured(QToolButton(), text="Help", objectName="analysis help", toolTip="About this analysis")
        self.tools = [self.help]
        self.list = self.scrolling()
        self.remark = label("This model is typed as text, in the Model panel.", look="muted", wraps=True)
        self.choose, self.problem = QPushButton("Start from a question instead…"), Complaint("setup problem")
        self.list.addWidget(self.remark)
        self.list.addLayout(row(self.choose, None))
        self.list.addStretch()
        self.column.addWidget(self.problem)
        self.aside = label(look="muted", name="priors set aside", wraps=True)
        self.column.addWidget(self.aside)
        self.aside.hide()
        self._before = controller.analysis
        self._page, self._kind, self._fault = QWidget(self), "", ""
        self._rows = QFormLayout(self._page)
        self._fields: dict[Setting[Any], Field] = {}
        self._headings: dict[str, QWidget] = {}
        self._drawn: object = None
        self.help.clicked.connect(self.help_wanted)
        self.choose.clicked.connect(self.question_wanted)
        controller.document_changed.connect(self._follow)
        controller.document_changed.connect(self._tell_of_dormant_priors)
        controller.status_changed.connect(self._show_status)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _show_status(self, status: Status) -> None:
        if status.state not in (State.WORKING, State.PREVIEW):
            self._fault = getattr(status.error, "setting", "")
            self.problem.say(str(status.error) if self._fault else "")
            self._follow()
            for setting, field in self._fields.items():
                if setting.name == self._fault and not field.widget.isHidden():
                    self.findChildren(QScrollArea)[0].ensureWidgetVisible(field.widget)

    def _tell_of_dormant_priors(self) -> None:
        before, now = self._before, self.controller.analysis
        self._before, earlier, present = now, before.form and before.form.dormant, now.form and now.form.dormant
        if before.identity is now.identity and earlier == present:
            return
        new = [each for each in present or () if before.identity is now.identity and each not in (earlier or ())]
        priors = listed((f"the {each.title}, {each.prior}" for each in new), 3)
        self.aside.setText(
            f"Your prior for {priors}, does not fit these choices and is set aside. It returns if you go back."
            if len(new) == 1
            else f"Your priors for {priors}, do not fit these choices and are set aside. They return if you go back."
        )
        self.aside.setVisible(bool(new))

    def _follow(self) -> None:
        form, sheet = self.controller.analysis.form, self.controller.document.sheet
        drawn = form and (form.kind, form.settings), sheet, self._fault
        if not self.isVisible() or drawn == self._drawn:
            return
        self._drawn = drawn
        for widget in (self.remark, self.choose):
            widget.setVisible(form is None)
        for other in (self.help, self._page):
            other.setVisible(form is not None)
        if form is None:
            return
        plan, table = form.plan_type, sheet.in_use
        given = plan.completed(form.settings, table)
        if form.kind != self._kind:
            self._kind = form.kind
            self._build([(each, each.choices(table, given)) for each in plan.settings()])
        shown = [each for each in plan.asked(given) if each.on_show(table, given) or each.name == self._fault]
        for setting, field in self._fields.items():
            self._rows.setRowVisible(field.widget, setting in shown)
            if setting in shown:
                field.show(given[setting.name], setting.choices(table, given))
        for section, heading in self._headings.items():
            self._rows.setRowVisible(heading, any(each.section == section for each in shown))

    def _build(self, settings: list[tuple[Setting[Any], Any]]) -> None:
        from workbench.analyses.settings import Switch
        from workbench.ui.panels.fields import field_for

        self._page.hide()
        self._page.deleteLater()
        self._page, self._fields, self._headings = QWidget(), {}, {}
        self._rows = QFormLayout(self._page, verticalSpacing=4, horizontalSpacing=8)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        for setting, choices in settings:
            if setting.section and setting.section not in self._headings:
                self._headings[setting.section] = label(setting.section, look="heading")
                self._rows.addRow(self._headings[setting.section])
            field = self._fields[setting] = field_for(setting, choices, partial(self._set, setting))
            if isinstance(setting, Switch):
                self._rows.addRow(field.widget)
            else:
                self._rows.addRow(configured(label(setting.label), toolTip=field.widget.toolTip()), field.widget)
        self.list.insertWidget(0, self._page)

    def _set(self, setting: Setting[Any], text: str) -> None:
        if (form := self.controller.analysis.form) and form.kind == self._kind:
            document = with_settings(self.controller.document, **{setting.name: text})
            gesture = ("setting", setting.name) if setting.tall else None
            self.controller.change(f"Change “{setting.label}”", document, gesture, typing=setting.tall)
