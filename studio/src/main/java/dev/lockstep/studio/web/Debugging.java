package dev.lockstep.studio.web;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Fence;
import dev.lockstep.core.Machine.Space;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.studio.debug.ArrayView;
import dev.lockstep.studio.debug.Build;
import dev.lockstep.studio.debug.Debuggee;
import dev.lockstep.studio.debug.Display;
import dev.lockstep.studio.debug.Format;
import dev.lockstep.studio.debug.History;
import dev.lockstep.studio.debug.Schedule;
import dev.lockstep.studio.debug.Session;
import dev.lockstep.studio.debug.Views;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The page's requests about one build. They are served one at a time, but for {@link #stop}. */
final class Debugging {
  private static final int COLUMNS = 256;
  private static final int MOST_NOTES = 200;

  /** How long a new build may run in search of its end before the user is given control. */
  private static final Duration FIRST_LOOK = Duration.ofMillis(700);

  final int number;
  private final Build build;
  private final Source source;
  private final Folder folder;
  private final @Nullable Session session;
  private @Nullable Schedule schedule;

  /** What there is to look at. */
  record Layout(
      String name, List<Part> sheets, List<String> formats, List<Array> arrays, boolean prints) {}

  /** A space, with the address to show first. */
  record Part(String space, String title, int home, int units, double scale, boolean unitsAcross) {}

  record Array(String title, String format, int wrong, int firstWrong) {}

  /** How to move. After an edit, {@code RETURN} goes to a step if that is quickly done. */
  enum Motion {
    SEEK,
    RETURN,
    FORWARDS,
    BACKWARDS
  }

  record Breakpoint(String file, int line) {}

  record Move(Motion motion, long step, Set<Breakpoint> breakpoints, List<Session.Watch> watches) {}

  /**
   * A place in the run.
   *
   * @param reached how many steps are known
   * @param ends whether those are all
   */
  record Position(
      long step,
      long reached,
      boolean ends,
      @Nullable Place next,
      Display.@Nullable Actor actor,
      String note,
      List<Problem> fault) {}

  /** Asks for a view around a cell, or for a cell's origin before a step. */
  record Look(Cell cell, String format, long step) {}

  record State(Views.Table table, List<Views.Change> changes) {}

  /** Asks for a part of one of the arrays, or of the schedule around a line. */
  record Page(int array, int first, int line) {}

  record Word(
      int index,
      Place place,
      List<String> work,
      Schedule.Mark mark,
      String note,
      List<Integer> related) {}

  /** Some columns of the schedule, and the remarkable ones of all. */
  record Chart(
      String summary,
      List<String> units,
      List<Long> busy,
      int first,
      int page,
      int size,
      List<Word> words,
      List<Word> notes) {}

  Debugging(int number, Build build, Source source, Folder folder) {
    this.number = number;
    this.build = build;
    this.source = source;
    this.folder = folder;
    session = build.debuggee() == null ? null : new Session(build.debuggee());
  }

  @Nullable Layout layout() {
    Debuggee debuggee = build.debuggee();
    if (debuggee == null) {
      return null;
    }
    Map<String, Integer> units =
        debuggee.machine().spaces().stream().collect(Collectors.toMap(Space::name, Space::units));
    Display display = debuggee.display();
    return new Layout(
        display.name(),
        display.sheets().stream()
            .map(
                sheet ->
                    new Part(
                        sheet.space(),
                        sheet.title(),
                        home(debuggee, sheet.space()),
                        units.getOrDefault(sheet.space(), 1),
                        sheet.scale(),
                        sheet.columns() == 0))
            .toList(),
        display.formats().stream().map(Format::name).toList(),
        debuggee.arrays().stream()
            .map(
                array ->
                    new Array(
                        array.title(),
                        array.format().name(),
                        array.wrong().size(),
                        array.wrong().isEmpty() ? 0 : array.wrong().getFirst()))
            .toList(),
        debuggee.output() != null);
  }

  /** In a large memory, most of which is empty, that is where the first array lies. */
  private static int home(Debuggee debuggee, String space) {
    return debuggee.arrays().stream()
        .flatMap(array -> array.elements().apply(0).stream())
        .map(ArrayView.Element::cell)
        .filter(cell -> cell.space().equals(space))
        .mapToInt(Cell::address)
        .min()
        .orElse(0);
  }

  void stop() {
    if (session != null) {
      session.stop();
    }
  }

  /** Names a line that the machine runs. A target has its own name for a kernel's listing. */
  private Place place(Span span) {
    Source listing = build.listing();
    return Place.of(
        listing == null
            ? span
            : new Span(listing.name(), span.line(), span.text(), span.start(), span.end()),
        folder);
  }

  private Session session() {
    if (session == null) {
      throw new Refusal(Refusal.BAD_REQUEST, "this build cannot run");
    }
    session.resume();
    return session;
  }

  synchronized Position move(Move move) {
    Session run = session();
    Set<Integer> lines =
        move.breakpoints().stream().map(Breakpoint::line).collect(Collectors.toSet());
    Predicate<Span> isMarked =
        span ->
            lines.contains(span.line())
                && move.breakpoints().contains(new Breakpoint(place(span).file(), span.line()));
    Session.Halts halts = new Session.Halts(lines.isEmpty() ? null : isMarked, move.watches());
    String note =
        switch (move.motion()) {
          case SEEK -> {
            run.seek(move.step(), History.FOR_EVER);
            yield "";
          }
          case RETURN -> returnTo(run, move.step());
          case FORWARDS -> run.forwards(halts);
          case BACKWARDS -> run.backwards(halts);
        };
    History history = run.history();
    List<Problem> fault =
        history.fault().stream().map(found -> Problem.of(found, source, folder)).toList();
    return new Position(
        run.step(),
        history.reached(),
        history.end() != History.UNKNOWN,
        run.next().map(this::place).orElse(null),
        run.actor().orElse(null),
        note,
        fault);
  }

  private static String returnTo(Session run, long step) {
    History history = run.history();
    history.explore(History.UNKNOWN, FIRST_LOOK);
    boolean isFar = history.end() == History.UNKNOWN && step > history.reached();
    run.seek(isFar ? 0 : step, Duration.ZERO);
    return isFar ? "The program is long, or never ends." : "";
  }

  synchronized State state(Look look) {
    Views views = session().views();
    return new State(views.sheet(look.cell(), look.format()), views.changes(look.cell()));
  }

  synchronized Views.Heat heat(Look look) {
    return session().views().heat(look.cell(), look.format());
  }

  synchronized Views.Table array(Page page) {
    return session()
        .views()
        .array(requireNonNull(build.debuggee()).arrays().get(page.array()), page.first());
  }

  /** An origin, with its line named from the folder. */
  record Origin(
      Session.Value value,
      long step,
      @Nullable Place place,
      String action,
      List<Session.Input> inputs) {}

  synchronized Origin origin(Look look) {
    Session.Origin found = session().origin(look.cell(), look.step(), look.format());
    Span span = found.span();
    return new Origin(
        found.value(),
        found.step(),
        span == null ? null : place(span),
        found.action(),
        found.inputs());
  }

  List<String> output() {
    return Fence.around(folder.root(), requireNonNull(requireNonNull(build.debuggee()).output()));
  }

  /** Shows the page that has a column, or if that is negative the first column of a line. */
  synchronized Chart chart(Page page) {
    if (schedule == null) {
      schedule = Fence.around(folder.root(), requireNonNull(build.schedule()));
    }
    List<Schedule.Column> all = schedule.columns();
    int shown =
        page.first() >= 0
            ? page.first()
            : IntStream.range(0, all.size())
                .filter(i -> all.get(i).span().line() == page.line())
                .findFirst()
                .orElse(0);
    int first = Math.clamp(shown, 0, Math.max(0, all.size() - 1)) / COLUMNS * COLUMNS;
    IntFunction<Word> word =
        i ->
            new Word(
                i,
                place(all.get(i).span()),
                all.get(i).work(),
                all.get(i).mark(),
                all.get(i).note(),
                all.get(i).related());
    return new Chart(
        schedule.summary(),
        schedule.units(),
        IntStream.range(0, schedule.units().size())
            .mapToObj(
                unit -> all.stream().filter(column -> !column.work().get(unit).isEmpty()).count())
            .toList(),
        first,
        COLUMNS,
        all.size(),
        IntStream.range(first, Math.min(all.size(), first + COLUMNS)).mapToObj(word).toList(),
        IntStream.range(0, all.size())
            .filter(
                i ->
                    all.get(i).mark() != Schedule.Mark.NONE
                        && (i == 0 || !all.get(i).equals(all.get(i - 1))))
            .limit(MOST_NOTES)
            .mapToObj(word)
            .toList());
  }
}
