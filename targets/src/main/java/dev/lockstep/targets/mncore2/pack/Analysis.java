package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds out what must be stored. It drops what nothing uses, and sorts the reads into those of one
 * {@link Value}, which the packer may deliver as it likes, and those of a {@link Web}. Fixed
 * addresses in scratch memory are mere names, unless they are read before they are written.
 */
final class Analysis {
  /** The live instructions. */
  final List<Node> nodes = new ArrayList<>();

  final List<Value> values;
  final List<Web> webs = new ArrayList<>();

  /** The cells that the packer may allocate. */
  final Scratch free;

  static Analysis of(List<Instruction> instructions, Scratch scratch) {
    Analysis analysis = new Analysis(instructions, scratch, true);
    // Where T is not the packer's to fill, an index must come by the write that the code has.
    boolean losesIndex =
        !analysis.free.covers(Memory.T, 0, Memory.T.size())
            && analysis.nodes.stream()
                .flatMap(node -> node.reads.stream())
                .anyMatch(read -> read.isIndex && read.web == null);
    return losesIndex ? new Analysis(instructions, scratch, false) : analysis;
  }

  private Analysis(List<Instruction> instructions, Scratch scratch, boolean routesIndices) {
    free = scratch.copy();
    for (Instruction instruction : instructions) {
      for (Instruction.Issue issue : instruction.alternatives().getFirst()) {
        for (Term term : issue.expression().destinations()) {
          Memory memory = requireNonNull(term.access()).memory();
          // Once a base register is set, no address says which cell it means.
          free.set(memory.host(), 0, memory.host() == memory ? 0 : memory.host().size(), false);
        }
      }
    }
    Tracer tracer = new Tracer(instructions, free, routesIndices);
    values = tracer.values;
    tracer.nodes.reversed().forEach(Analysis::markLive);
    int gap = 0;
    for (Node node : tracer.nodes) {
      gap += Math.max(0, node.instruction.gap());
      if (node.live) {
        node.gap = gap;
        gap = 0;
        node.number = nodes.size();
        nodes.add(node);
      }
    }
    findWebs();
    Cycles.align(nodes, values.size());
    nodes.reversed().forEach(Analysis::measureWidths);
    nodes.reversed().forEach(Copies::addAlternatives);
    countUsers();
  }

  private static void markLive(Node node) {
    for (Use write : node.writes) {
      write.live |= write.access().memory().host() != write.access().memory();
      node.live |= write.live;
    }
    for (Use write : node.writes) {
      // A destination can be left off, but a send that is received writes L1BM all the same.
      write.live |= node.live && write.term == null;
      if (write.live) {
        write.writers.forEach(kept -> kept.live = true);
      } else {
        node.reads.remove(write.index);
      }
    }
    if (!node.live) {
      return;
    }
    node.writes.removeIf(write -> !write.live);
    node.results.forEach(value -> value.writes.removeIf(write -> !write.live));
    for (List<Node.Part> alternative : node.alternatives) {
      for (Node.Part part : alternative) {
        dropUnusedGate(node, part);
        if (part.sender != null) {
          part.sender.live = true;
          part.sender.isReceived = true;
        }
      }
    }
    for (Use read : node.reads) {
      read.writers.forEach(write -> write.live = true);
      if (read.value != null) {
        read.value.node.live = true;
        read.value.reads.add(read);
      }
    }
  }

  private static void dropUnusedGate(Node node, Node.Part part) {
    if (part.result != null
        && part.expression().flush() == null
        && part.result.writes.stream().allMatch(write -> write.gate() == null)) {
      node.reads.remove(part.mask);
      part.mask = null;
      part.gate = null;
    }
  }

  private void findWebs() {
    List<Use> placed = new ArrayList<>();
    for (Node node : nodes) {
      placed.addAll(node.writes);
      node.reads.stream().filter(read -> read.value == null).forEach(placed::add);
    }
    placed.removeIf(use -> use.term == null);
    placed.forEach(use -> use.writers.forEach(write -> write.root().parent = use.root()));
    Map<Use, List<Use>> sets = new LinkedHashMap<>();
    placed.forEach(use -> sets.computeIfAbsent(use.root(), _ -> new ArrayList<>()).add(use));
    // T is one place: where some of its contents stay, the packer cannot put any others in it.
    boolean keepsT = false;
    for (List<Use> set : sets.values()) {
      keepsT |= set.getFirst().reach.space() == Memory.T && (set.size() > 1 || isPinned(set));
    }
    for (List<Use> set : sets.values()) {
      boolean pinned = isPinned(set) || (keepsT && set.getFirst().reach.space() == Memory.T);
      if (pinned || set.size() > 1) {
        Web web = new Web(webs.size());
        webs.add(web);
        web.pinned = pinned;
        set.forEach(use -> use.web = web);
        web.uses.addAll(set);
      }
    }
    nodes.forEach(Analysis::dropMereNames);
    for (Web web : webs) {
      web.compact();
      web.uses.stream().filter(_ -> web.pinned).forEach(this::withhold);
    }
  }

  private boolean isPinned(List<Use> set) {
    for (Use use : set) {
      boolean fixed = use.reach.space() instanceof Memory;
      boolean readsInitial = use.seesInitial && !use.reach.writes();
      if (fixed && (readsInitial || !use.isPlain() || !free.covers(use.reach))) {
        return true;
      }
    }
    return false;
  }

  /** Drops the writes that only name a value, and lets reads of the others use their cells too. */
  private static void dropMereNames(Node node) {
    node.writes.removeIf(write -> write.term != null && write.web == null);
    node.results.forEach(value -> value.writes.removeIf(write -> write.web == null));
    node.alternatives.forEach(parts -> parts.forEach(part -> dropUnusedGate(node, part)));
    for (Use read : node.reads) {
      Web web = read.writers.isEmpty() ? null : read.writers.getFirst().web;
      if (read.value != null && web != null) {
        read.web = web;
        web.uses.add(read);
      }
    }
  }

  private void withhold(Use use) {
    Step.Access access = use.access();
    int[] runs = use.reach.runs();
    for (int i = 0; i < runs.length; i += 2) {
      free.set(access.memory().host(), runs[i], runs[i + 1], false);
    }
  }

  private static void measureWidths(Node node) {
    for (List<Node.Part> alternative : node.alternatives) {
      for (Node.Part part : alternative) {
        for (int i = 0; i < part.inputs.size(); i++) {
          Use read = part.inputs.get(i);
          int used = part.expression().form().usedWords.get(i);
          if (read != null) {
            int words = used == Form.PASSED_ON ? requireNonNull(part.result).wantedWords() : used;
            read.usedWords = Math.max(read.usedWords, words);
          }
        }
      }
    }
    for (Use read : node.reads) {
      for (int cycle = 0; read.value != null && cycle < Chip.CYCLES; cycle++) {
        int end =
            read.cells[cycle] % Chip.BUS_WORDS + Math.min(read.usedWords, read.access().words());
        read.value.words = end > 2 ? Chip.BUS_WORDS : read.value.words;
      }
    }
  }

  private void countUsers() {
    for (Node node : nodes) {
      valuesRead(node).forEach(value -> value.readers++);
      websTouched(node).forEach(web -> web.users++);
      for (Use write : node.writes) {
        Web web = write.web;
        if (web != null) {
          node.writes.stream().filter(other -> other.web != web).forEach(web.rivals::add);
          web.takesImmediate |= node.hasImmediate();
        }
      }
    }
  }

  static List<Value> valuesRead(Node node) {
    Set<Value> values = new LinkedHashSet<>();
    node.reads.forEach(read -> values.add(read.value));
    values.remove(null);
    return List.copyOf(values);
  }

  /** Leaves out the pinned ones. */
  static List<Web> websTouched(Node node) {
    Set<Web> webs = new LinkedHashSet<>();
    node.reads.forEach(read -> webs.add(read.web));
    node.writes.forEach(write -> webs.add(write.web));
    webs.removeIf(web -> web == null || web.pinned);
    return List.copyOf(webs);
  }
}
