package dev.lockstep.studio.web;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.studio.lang.QuickFix;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Diagnostic} as the page shows it, with the edit that mends it if there is one. */
record Problem(
    boolean error,
    Place place,
    String message,
    List<Note> notes,
    @Nullable String advice,
    @Nullable Edit edit) {
  record Note(Place place, String message) {}

  record Edit(String title, Place place, String text) {}

  static Problem of(Diagnostic found, Source source, Folder folder) {
    return new Problem(
        found.severity() == Diagnostic.Severity.ERROR,
        Place.of(found.span(), folder),
        found.message(),
        found.notes().stream()
            .map(note -> new Note(Place.of(note.span(), folder), note.message()))
            .toList(),
        found.fix(),
        QuickFix.of(found, source)
            .map(fix -> new Edit(fix.title(), Place.of(fix.span(), folder), fix.text()))
            .orElse(null));
  }
}
