package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Reservations;
import dev.lockstep.compiler.schedule.Schedule;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Spells a schedule, with the routes and cells that its placer has chosen. */
final class Listing {
  private static final int WIDEST_ALIGNED = 100;

  private final StepPlacer placer;
  private final List<Line> steps = new ArrayList<>();

  /** The MVs before each step, and after the last. */
  private final List<List<Line>> moves = new ArrayList<>();

  /** By value, the copies that take no unit. */
  private final Map<Value, List<Node.Part>> attached = new HashMap<>();

  private Listing(StepPlacer placer) {
    this.placer = placer;
  }

  static List<Line> lines(
      Analysis analysis, Schedule schedule, StepPlacer placer, Reservations table) {
    Listing listing = new Listing(placer);
    for (int time = 0; time <= schedule.length(); time++) {
      Line step = new Line(false);
      step.keepsForwarded = table.holds(Ports.FLOW, time, Ports.KEPT);
      listing.steps.add(step);
      listing.moves.add(new ArrayList<>());
    }
    List<Node> issued = new ArrayList<>(analysis.nodes);
    issued.removeIf(node -> schedule.alternative(node.number) == Schedule.SKIPPED);
    for (Node node : issued) {
      Node.Part part = node.alternatives.get(schedule.alternative(node.number)).getFirst();
      if (part.attachedTo != null) {
        listing.attached.computeIfAbsent(part.attachedTo, _ -> new ArrayList<>()).add(part);
      }
    }
    for (Node node : issued) {
      listing.add(node, schedule.alternative(node.number), schedule.time(node.number));
    }
    placer.router.relays().forEach(listing::add);
    List<Line> lines = new ArrayList<>();
    for (int time = 0; time <= schedule.length(); time++) {
      lines.addAll(listing.moves.get(time));
      lines.add(listing.steps.get(time));
    }
    lines.removeLast();
    return lines;
  }

  private void add(Node node, int alternative, int time) {
    for (Node.Part part : node.alternatives.get(alternative)) {
      Line line = node.isMove() ? new Line(true) : steps.get(time + part.offset());
      if (node.isMove()) {
        moves.get(time).add(line);
      }
      Form form = part.expression().form();
      if (form.waits) {
        line.wait = text(part, alternative);
      } else if (part.attachedTo == null) {
        line.expressions.add(text(part, alternative));
      }
      if (!form.reaches.isEmpty()) {
        line.forms.add(form);
      }
      line.credit(node.instruction);
    }
  }

  private void add(Router.Relay relay) {
    Feed.Tap store = relay.store();
    String to = " " + (store == null ? Term.NOWHERE : store.text());
    List<String> first = steps.get(relay.start()).expressions;
    if (relay.start() == relay.end()) {
      first.add("lpassa " + relay.from().text() + to);
    } else {
      first.add("l1bmd " + relay.from().text() + " $lbi");
      steps.get(relay.end()).expressions.add("l1bmd $lbi" + to);
    }
  }

  private String text(Node.Part part, int alternative) {
    Expression expression = part.expression();
    StringBuilder text = new StringBuilder(expression.mnemonic());
    text.append(expression.flush() == null ? "" : mask(part)).append(expression.before());
    for (int i = 0; i < part.inputs.size(); i++) {
      Term term = expression.inputs().get(i);
      Use input = part.inputs.get(i);
      text.append(' ')
          .append(
              input == null ? term.text() : term.around(placer.source(input, alternative).text()));
    }
    text.append(expression.after());
    if (part.result != null) {
      StringJoiner places = new StringJoiner(" ").setEmptyValue(Term.NOWHERE);
      for (Deque<Node.Part> left = new ArrayDeque<>(List.of(part)); !left.isEmpty(); ) {
        Node.Part writer = left.remove();
        addDestinations(requireNonNull(writer.result), mask(writer), places);
        left.addAll(attached.getOrDefault(writer.result, List.of()));
      }
      text.append(' ').append(places);
    }
    return text.toString();
  }

  private String mask(Node.Part part) {
    return part.gate == null ? "" : part.gate.text(placer.maskEntry(part, part.gate));
  }

  private void addDestinations(Value value, String mask, StringJoiner places) {
    Storage storage = placer.storage;
    for (Use write : value.writes) {
      Web web = requireNonNull(write.web);
      Memory memory = requireNonNull(storage.memory(web, write));
      String place = Feed.Tap.place(memory, web.view(write), storage.base(web));
      Gate gate = write.gate();
      boolean wide = write.access().words() == Chip.BUS_WORDS;
      boolean sized = memory != Memory.T && memory != Memory.MASK_REGISTER;
      boolean differs = gate != null && sized && wide != gate.mask().doubleWidth();
      places.add(place + (gate == null ? "" : mask) + (!differs ? "" : wide ? "p" : "t"));
    }
    for (Memory memory : Memory.DATA) {
      if (storage.isRead(value, memory)) {
        places.add(Feed.Tap.place(memory, value.stored(), storage.address(value, memory)));
      }
    }
  }

  /** Returns the text of some lines, with the comments in one column. */
  static String text(List<Line> lines) {
    List<String> codes = lines.stream().map(Line::code).toList();
    int width = 0;
    for (String code : codes) {
      width = code.length() > WIDEST_ALIGNED ? width : Math.max(width, code.length());
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      String comment = lines.get(i).comment();
      text.append(codes.get(i));
      if (!comment.isEmpty()) {
        text.repeat(' ', Math.max(0, width - codes.get(i).length())).append(" # ").append(comment);
      }
      text.append('\n');
    }
    return text.toString();
  }
}
