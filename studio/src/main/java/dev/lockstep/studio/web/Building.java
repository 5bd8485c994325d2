package dev.lockstep.studio.web;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.studio.debug.Build;
import dev.lockstep.studio.lang.Language;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The page's requests to build a text. Only the latest build is kept, as its forks can be large.
 */
final class Building {

  private final Editing editing;
  private final Toolchain toolchain;
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicReference<@Nullable Debugging> latest = new AtomicReference<>();

  record Request(Editing.Name file, String text, String options) {}

  /**
   * Compiled code.
   *
   * @param origins for each of its lines, the lines of the kernel that it came from
   */
  record Code(String name, String text, List<Set<Integer>> origins) {}

  record Result(
      int build,
      Build.Tone tone,
      String verdict,
      List<Problem> problems,
      @Nullable Code listing,
      boolean scheduled,
      Debugging.@Nullable Layout machine) {}

  record Text(String text) {}

  Building(Editing editing, Toolchain toolchain) {
    this.editing = editing;
    this.toolchain = toolchain;
  }

  private Toolchain.Job job(Request request, Source source) {
    Folder folder = editing.folder(request.file());
    Path program = folder.program(request.file().path());
    return new Toolchain.Job(
        source, LaunchLine.words(request.options()), named -> folder.find(program, named));
  }

  Result build(Request request) {
    int number = count.incrementAndGet();
    stop();
    Folder folder = editing.folder(request.file());
    return editing.withSource(
        request.file(),
        request.text(),
        source -> {
          Build build = attempt(job(request, source));
          Debugging debugging = new Debugging(number, build, source, folder);
          latest.accumulateAndGet(
              debugging, (old, _) -> (old != null && old.number > number) ? old : debugging);
          List<Problem> problems =
              Language.cutShort(build.diagnostics()).stream()
                  .map(found -> Problem.of(found, source, folder))
                  .toList();
          Source listing = build.listing();
          return new Result(
              number,
              build.tone(),
              build.verdict(),
              problems,
              listing == null ? null : code(listing, source),
              build.schedule() != null,
              debugging.layout());
        });
  }

  private Build attempt(Toolchain.Job job) {
    try {
      return toolchain.build(job);
    } catch (InputException mistakes) {
      return Build.failed(mistakes.diagnostics());
    }
  }

  /** The targets name a line's origins in its comment, as {@code kernel.cl:12}. */
  private static Code code(Source listing, Source kernel) {
    String name = kernel.name().replaceFirst(".*[/\\\\]", "");
    Pattern origin = Pattern.compile("(?<![^\\s/\\\\])" + Pattern.quote(name) + ":(\\d{1,9})");
    List<Set<Integer>> origins = new ArrayList<>();
    Set<Integer> instruction = new TreeSet<>();
    for (int line = 1; line <= listing.lineCount(); line++) {
      Set<Integer> own = new TreeSet<>();
      origin
          .matcher(listing.line(line))
          .results()
          .forEach(found -> own.add(Integer.valueOf(found.group(1))));
      origins.add(own);
      // An instruction of Imagine has many lines, and its first stands for them all.
      instruction = listing.line(line).startsWith("instr:") ? own : instruction;
      instruction.addAll(own);
    }
    return new Code(listing.name(), listing.text().replace(kernel.name(), name), origins);
  }

  Text optimize(Request request) {
    return new Text(
        editing.withSource(
            request.file(), request.text(), source -> toolchain.optimize(job(request, source))));
  }

  /** Ends the run or the search that is under way. */
  boolean stop() {
    Debugging debugging = latest.get();
    if (debugging != null) {
      debugging.stop();
    }
    return true;
  }

  Debugging get(int number) {
    Debugging debugging = latest.get();
    if (debugging == null || debugging.number != number) {
      throw new Refusal(Refusal.GONE, "another build has replaced this one");
    }
    return debugging;
  }
}
