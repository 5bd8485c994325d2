package dev.lockstep.targets.mncore2.pack;

import java.util.ArrayList;
import java.util.List;

/** Puts the expressions of one step in an order in which they can run one after another. */
final class LineOrder {
  private LineOrder() {}

  /** Returns groups that are single expressions, but for those that must share a step. */
  static List<List<Instruction.Issue>> of(List<Instruction.Issue> step) {
    List<List<Instruction.Issue>> groups = new ArrayList<>();
    List<Instruction.Issue> left = new ArrayList<>();
    // A wait is over before the rest of its step begins.
    for (Instruction.Issue issue : step) {
      if (issue.expression().form().waits) {
        groups.add(List.of(issue));
      } else {
        left.add(issue);
      }
    }
    while (!left.isEmpty()) {
      int next = 0;
      while (next < left.size() && disturbsAnother(left, next)) {
        next++;
      }
      if (next == left.size()) {
        groups.add(List.copyOf(left));
        break;
      }
      groups.add(List.of(left.remove(next)));
    }
    return groups;
  }

  private static boolean disturbsAnother(List<Instruction.Issue> issues, int index) {
    for (Reach own : issues.get(index).expression().reaches()) {
      for (int other = 0; own.writes() && other < issues.size(); other++) {
        if (other != index
            && issues.get(other).expression().reaches().stream().anyMatch(own::meets)) {
          return true;
        }
      }
    }
    return false;
  }
}
