package dev.lockstep.imagine.asm;

import static dev.lockstep.imagine.asm.Names.mistake;
import static dev.lockstep.imagine.isa.Instruction.ABSENT;

import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Instruction.Mention;
import dev.lockstep.imagine.isa.Instruction.Operation;
import dev.lockstep.imagine.isa.Instruction.Remark;
import dev.lockstep.imagine.isa.Instruction.Transfer;
import dev.lockstep.imagine.isa.Loop;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.Program;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.imagine.isa.Unit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the lines of a listing their meaning on a machine, with the rules within one line. */
public final class Assembler {
  private static final int MOST_STAGES = 1 << 12;
  private static final int MOST_DEPTH = 16;
  private static final int MOST_LINES_IN_ONE = 1024;
  private static final Pattern REMARK =
      Pattern.compile(" ?(IN|OUT):(\\w+): (?:\\( \\S+ \\) = )?(\\w+)(?: => )?\\((.*)\\)");
  private static final Pattern MENTION =
      Pattern.compile("(?<= )(\\S++) == (\\w++)\\[([0-9]{1,9})]");
  private static final Pattern WORD = Pattern.compile("-?[0-9]{1,10}|0x[0-9a-fA-F]{1,8}");

  private final Description machine;
  private final Names names;
  private final List<Instruction> instructions = new ArrayList<>();
  private final List<Loop> loops = new ArrayList<>();
  private final Deque<Integer> openLoops = new ArrayDeque<>();
  private final Map<String, Integer> streams = new LinkedHashMap<>();
  private @Nullable Instruction open;
  private int linesInOpen;
  private boolean isWhole;

  private Assembler(Description machine) {
    this.machine = machine;
    names = new Names(machine);
  }

  /**
   * Assembles a listing. Lines before its first {@code instr:} are the end of one that was cut off.
   *
   * @throws InputException at each line that means nothing on the machine
   */
  public static Program assemble(Listing listing, Description machine) {
    try (Progress progress = Progress.of("assembling")) {
      return assemble(listing, machine, progress);
    }
  }

  private static Program assemble(Listing listing, Description machine, Progress progress) {
    Assembler assembler = new Assembler(machine);
    Diagnostics mistakes = new Diagnostics();
    for (int i = 0; i < listing.entries().size() && !mistakes.isFull(); i++) {
      progress.at(i, listing.entries().size());
      try {
        assembler.line(listing.entries().get(i).line(), listing.source().at(i + 1));
      } catch (InputException e) {
        if (e.diagnostics().getFirst().rule().equals("limit")) {
          throw e;
        }
        e.diagnostics().forEach(mistakes::add);
      }
    }
    if (!mistakes.errors().isEmpty()) {
      // A line that is not understood often explains the errors after it.
      listing.unknownLines().forEach(mistakes::add);
    }
    mistakes.throwIfAny();
    return assembler.finish(Span.ofFile(listing.source().name()));
  }

  private Program finish(Span file) {
    close();
    if (instructions.isEmpty()) {
      throw mistake(file, "syntax", "there is no instruction: each begins with a line `instr: N`");
    }
    if (!openLoops.isEmpty()) {
      throw mistake(loops.get(openLoops.getFirst()).span(), "loop", "this loop has no END_LOOP");
    }
    boolean isCut = !isWhole && instructions.getFirst().number() > 0;
    return new Program(machine, instructions, loops, streams, isCut, !isWhole);
  }

  private void line(Line line, Span span) {
    Instruction current = open;
    if (line instanceof Line.Head(int number)) {
      begin(number, span);
    } else if (line instanceof Line.End) {
      close();
    } else if (line instanceof Line.Directive directive) {
      directive(directive, span);
    } else if (current == null) {
      if (!instructions.isEmpty() && (line instanceof Line.Issue || line instanceof Line.Move)) {
        throw mistake(span, "syntax", "this line is outside any instruction");
      }
    } else if (++linesInOpen > MOST_LINES_IN_ONE) {
      throw mistake(span, "limit", "an instruction has at most " + MOST_LINES_IN_ONE + " lines");
    } else if (line instanceof Line.Issue issue) {
      issue(issue, current, span);
    } else if (line instanceof Line.Move move) {
      move(move, current, span);
    } else if (line instanceof Line.Comment(String content)) {
      remark(content, current, span);
    }
  }

  private void begin(int number, Span span) {
    close();
    if (instructions.size() == machine.get(Setting.MICROCODE)) {
      throw mistake(
          span, "limit", "the microcode store holds " + instructions.size() + " instructions");
    }
    open =
        new Instruction(
            number,
            span,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            ABSENT,
            new ArrayList<>());
    linesInOpen = 0;
    if (!instructions.isEmpty() && number != instructions.getLast().number() + 1) {
      throw mistake(
          span,
          "numbering",
          "instruction " + number + " follows " + instructions.getLast().number());
    }
  }

  private void close() {
    if (open != null) {
      instructions.add(open);
      open = null;
    }
  }

  /** Returns a field's number, which is below a limit, or {@link Instruction#ABSENT}. */
  private static int number(Line line, String field, int limit, Span span) {
    String text = line.field(field).orElse(null);
    if (text == null) {
      return ABSENT;
    }
    long value = WORD.matcher(text).matches() ? word(text) : ABSENT;
    if (value < 0 || value >= limit) {
      throw mistake(
          span,
          "range",
          field + " takes a number from 0 to " + (limit - 1) + ", not `" + text + "`");
    }
    return (int) value;
  }

  private static int required(Line line, String field, int limit, Span span) {
    int value = number(line, field, limit, span);
    if (value == ABSENT) {
      throw mistake(span, "syntax", "this line needs the field " + field);
    }
    return value;
  }

  private static long word(String text) {
    return text.startsWith("0x") ? Long.parseLong(text.substring(2), 16) : Long.parseLong(text);
  }

  private static int stage(Line line, Span span) {
    return Math.max(0, number(line, "STAGE", MOST_STAGES, span));
  }

  private void issue(Line.Issue line, Instruction current, Span span) {
    Opcode opcode = Names.opcode(line.opcode(), span);
    Unit unit = names.unit(line.unit(), opcode, span);
    int registers = machine.get(Setting.CONTROLLER_REGISTERS);
    int address =
        switch (opcode) {
          case SPREAD, SPREAD_WT, SPWRITE ->
              required(line, "SP_BASE", machine.get(Setting.SCRATCHPAD), span);
          case CONST -> number(line, "UCRF_WR", registers, span);
          default -> ABSENT;
        };
    int[] value = opcode == Opcode.CONST ? constant(line, span) : new int[0];
    current.operations().add(new Operation(unit, opcode, stage(line, span), address, value, span));
    if (unit.kind() == Unit.Kind.CONTROLLER) {
      open =
          new Instruction(
              current.number(),
              current.span(),
              current.operations(),
              current.drives(),
              current.takes(),
              number(line, "UCRF_RD", registers, span),
              current.remarks());
    }
  }

  private int[] constant(Line.Issue line, Span span) {
    String[] words = line.field("VALUE").orElse("").split(":", -1);
    if ((words.length != 1 && words.length != machine.clusters())
        || !Stream.of(words)
            .allMatch(
                text ->
                    WORD.matcher(text).matches()
                        && word(text) >= Integer.MIN_VALUE
                        && word(text) <= 0xffff_ffffL)) {
      throw mistake(
          span,
          "range",
          "VALUE takes a 32-bit integer, or " + machine.clusters() + " with colons between them");
    }
    return IntStream.range(0, machine.clusters())
        .map(cluster -> (int) word(words[cluster % words.length]))
        .toArray();
  }

  private void move(Line.Move line, Instruction current, Span span) {
    boolean drives = Names.bus(line.to()) != ABSENT;
    int bus = Names.bus(drives ? line.to() : line.from());
    if (bus == ABSENT) {
      throw mistake(span, "wiring", "one side of a transfer must be a bus, such as B:26");
    }
    Place place = names.place(drives ? line.from() : line.to(), drives, span);
    String log = line.field("INSTR_LOG").orElse("").split("\\|", 2)[0];
    int stage = stage(line, span);
    (drives ? current.drives() : current.takes())
        .add(
            new Transfer(
                bus,
                place,
                stage,
                line.field("VAR").orElse(""),
                line.field("DATATYPE").orElse(""),
                WORD.matcher(log).matches() ? (int) word(log) : ABSENT,
                span));
    Unit unit =
        place instanceof Place.Output output
            ? output.unit()
            : place instanceof Place.Input input ? input.unit() : null;
    if (unit != null && unit.kind() == Unit.Kind.STREAM) {
      Opcode opcode = drives ? Opcode.DATA_IN : Opcode.DATA_OUT;
      current.operations().add(new Operation(unit, opcode, stage, ABSENT, new int[0], span));
    }
  }

  private static void remark(String content, Instruction current, Span span) {
    Matcher remark = REMARK.matcher(content);
    if (remark.matches()) {
      List<Mention> mentions =
          MENTION
              .matcher(remark.group(4))
              .results()
              .map(
                  found ->
                      new Mention(found.group(1), found.group(2), Integer.parseInt(found.group(3))))
              .toList();
      current
          .remarks()
          .add(
              new Remark(
                  remark.group(1).equals("IN"), remark.group(2), remark.group(3), mentions, span));
    }
  }

  private void directive(Line.Directive line, Span span) {
    boolean isLoop = line.keyword() == Line.Keyword.LOOP || line.keyword() == Line.Keyword.END_LOOP;
    if (isLoop && open != null) {
      throw mistake(
          span, "loop", line.keyword() + " stands between instructions, after a DEAD_REGS line");
    }
    switch (line.keyword()) {
      case LOCKSTEP -> {
        if (required(line, "VERSION", Integer.MAX_VALUE, span) != Listing.VERSION) {
          throw mistake(
              span,
              "version",
              "this Lockstep reads version " + Listing.VERSION + " of its dialect");
        }
        isWhole = true;
      }
      case STREAM -> {
        String name = line.field("NAME").orElse("");
        int port = required(line, "PORT", machine.get(Setting.STREAMS), span);
        if (name.isEmpty() || streams.putIfAbsent(name, port) != null) {
          throw mistake(span, "syntax", "a stream needs a NAME that no other has");
        }
      }
      case LOOP -> openLoop(line, span);
      case END_LOOP -> closeLoop(span);
    }
  }

  private void openLoop(Line.Directive line, Span span) {
    if (openLoops.size() == MOST_DEPTH) {
      throw mistake(span, "limit", "loops nest at most " + MOST_DEPTH + " deep");
    }
    // It stays open even if its fields are wrong, so that its END_LOOP is no second mistake.
    openLoops.push(loops.size());
    loops.add(new Loop(instructions.size(), ABSENT, Loop.Control.WHILE, 0, 1, span));
    List<Loop.Control> controls =
        Stream.of(Loop.Control.values())
            .filter(control -> line.field(control.name()).isPresent())
            .toList();
    if (controls.size() != 1) {
      throw mistake(span, "loop", "a loop takes one of COUNT:n, UCRF:k, STREAM:k and WHILE");
    }
    Loop.Control control = controls.getFirst();
    int argument =
        switch (control) {
          case COUNT -> required(line, "COUNT", Integer.MAX_VALUE, span);
          case UCRF -> required(line, "UCRF", machine.get(Setting.CONTROLLER_REGISTERS), span);
          case STREAM -> required(line, "STREAM", machine.get(Setting.STREAMS), span);
          case WHILE -> 0;
        };
    int stages = Math.max(1, number(line, "STAGES", MOST_STAGES, span));
    loops.set(
        loops.size() - 1, new Loop(instructions.size(), ABSENT, control, argument, stages, span));
  }

  private void closeLoop(Span span) {
    if (openLoops.isEmpty()) {
      throw mistake(span, "loop", "no loop is open here");
    }
    int index = openLoops.pop();
    Loop loop = loops.get(index);
    if (loop.first() == instructions.size()) {
      throw mistake(span, "loop", "a loop needs an instruction");
    }
    loops.set(
        index,
        new Loop(
            loop.first(),
            instructions.size() - 1,
            loop.control(),
            loop.argument(),
            loop.stages(),
            loop.span()));
  }
}
