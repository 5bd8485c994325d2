package dev.lockstep.compiler.schedule;

import java.util.Arrays;

/**
 * What decides a list schedule: the order in which operations pick their times, and their whims.
 */
final class Plan {
  /**
   * How one operation picks.
   *
   * @param preferred the alternative that it tries first
   * @param insists whether it tries no other
   * @param delay how long it lets pass after it is ready
   * @param cautious whether it keeps out of the gaps among the operations before it
   */
  record Choice(int preferred, boolean insists, int delay, boolean cautious, int hint) {
    static final Choice PLAIN = new Choice(0, false, 0, false, 0);

    Choice withAlternative(int alternative, boolean only) {
      return new Choice(alternative, only, delay, cautious, hint);
    }

    Choice withDelay(int time) {
      return new Choice(preferred, insists, time, false, hint);
    }

    Choice withCaution(boolean careful) {
      return new Choice(preferred, insists, 0, careful, hint);
    }

    Choice withHint(int bits) {
      return new Choice(preferred, insists, delay, cautious, bits);
    }
  }

  /** What the preferred alternatives mean for an operation. */
  enum Role {
    SKIPPED,
    FREE,
    /** A helper is there for its preferred alternative alone, so it must take that one. */
    SPONSOR
  }

  final int[] order;
  final Choice[] choices;

  /** Is replaced, never changed. */
  Role[] roles;

  Plan(Network network, int[] order, Choice choice) {
    this.order = order;
    choices = new Choice[order.length];
    Arrays.fill(choices, choice);
    roles = roles(network, choices);
  }

  Plan(Plan other) {
    order = other.order.clone();
    choices = other.choices.clone();
    roles = other.roles;
  }

  /** Takes over what another plan says of some positions, which hold the same operations. */
  void copyFrom(Plan other, int start, int end) {
    for (int position = start; position < end; position++) {
      int op = other.order[position];
      order[position] = op;
      choices[op] = other.choices[op];
    }
    roles = other.roles;
  }

  static Role[] roles(Network network, Choice[] choices) {
    Role[] roles = new Role[network.size];
    int[] sponsors = new int[network.size];
    boolean[] sure = new boolean[network.size];
    // A sponsor comes after its helper, so 0 can stand for none.
    for (int op = network.size - 1; op >= 0; op--) {
      roles[op] = (network.helper[op] && sponsors[op] == 0) ? Role.SKIPPED : Role.FREE;
      if (roles[op] == Role.SKIPPED) {
        continue;
      }
      if (network.helper[op] && !sure[op]) {
        roles[sponsors[op]] = Role.SPONSOR;
      }
      for (int helper : network.needs[op][choices[op].preferred()]) {
        sponsors[helper] = op;
      }
      for (int helper : network.sureNeeds[op]) {
        sure[helper] = true;
      }
    }
    return roles;
  }
}
