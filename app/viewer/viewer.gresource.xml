<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/dimscope/Dimscope">
    <file>compare/comparison-window.ui</file>
    <file>canvas/stepper.ui</file>
    <file>cost/cost-plot.ui</file>
    <file>cost/profile-panel.ui</file>
    <file>dialogs/edit-popover.ui</file>
    <file>dialogs/export-dialog.ui</file>
    <file>dialogs/shortcuts.ui</file>
    <file>dialogs/values-window.ui</file>
    <file>panels/edits-panel.ui</file>
    <file>panels/inspector.ui</file>
    <file>panels/problems-panel.ui</file>
    <file>panels/search-panel.ui</file>
    <file>panels/symbol-row.ui</file>
    <file>panels/sizes-panel.ui</file>
    <file>panels/tensor-table.ui</file>
    <file>panels/values-card.ui</file>
    <file>panels/welcome-page.ui</file>
    <file>run/run-dialog.ui</file>
    <file>widgets/toast.ui</file>
    <file>window/menus.ui</file>
    <file>window/window.ui</file>
    <file>style.css</file>
    <file alias="example.onnx">example/example.onnx</file>
    <file alias="icons/scalable/apps/org.dimscope.Dimscope.svg">org.dimscope.Dimscope.svg</file>
  </gresource>
</gresources>
