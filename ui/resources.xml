<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberglass/Emberglass">
    <file>panels/callers-panel.ui</file>
    <file>source/disassembly-pane.ui</file>
    <file>widgets/property-row.ui</file>
    <file>widgets/frame-row.ui</file>
    <file>panels/diagnostics-panel.ui</file>
    <file>panels/diagnostic-row.ui</file>
    <file>panels/inlining-panel.ui</file>
    <file>panels/inspector.ui</file>
    <file>widgets/legend-bar.ui</file>
    <file alias="gtk/menus.ui">window/menus.ui</file>
    <file>window/page.ui</file>
    <file>window/preferences.ui</file>
    <file>record/record-dialog.ui</file>
    <file>record/record-form.ui</file>
    <file>record/record-picker.ui</file>
    <file>graph/search-bar.ui</file>
    <file alias="gtk/help-overlay.ui">window/shortcuts.ui</file>
    <file>source/source-browser.ui</file>
    <file>source/source-details.ui</file>
    <file>widgets/table.ui</file>
    <file>graph/timeline.ui</file>
    <file>window/window.ui</file>
    <file>style.css</file>
    <file>example/raytracer.c</file>
    <file>example/raytracer.folded</file>
    <file>example/vec.h</file>
    <file alias="icons/scalable/apps/org.emberglass.Emberglass-symbolic.svg">icons/org.emberglass.Emberglass-symbolic.svg</file>
    <file alias="icons/scalable/apps/org.emberglass.Emberglass.svg">icons/org.emberglass.Emberglass.svg</file>
  </gresource>
</gresources>
