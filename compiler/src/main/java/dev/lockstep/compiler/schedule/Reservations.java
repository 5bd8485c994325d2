package dev.lockstep.compiler.schedule;

/** Which resources are in use at each time from 0, and for what. */
public final class Reservations {
  private final Journal journal = new Journal();
  private final Journal.Table users = journal.newTable();
  private final Journal.Table tokens = journal.newTable();
  private final int resources;

  /** Makes an empty table for resources that are numbered from 0. */
  public Reservations(int resources) {
    this.resources = resources;
  }

  /** Returns the journal of all changes, in which a target may keep tables of its own. */
  public Journal journal() {
    return journal;
  }

  private int cell(int resource, int time) {
    return time * resources + resource;
  }

  public boolean isFree(int resource, int time) {
    return allows(resource, time, Claim.EXCLUSIVE);
  }

  /** Tells whether a claim would succeed. */
  public boolean allows(int resource, int time, long token) {
    int cell = cell(resource, time);
    return cell >= 0
        && (users.get(cell) == 0 || (token != Claim.EXCLUSIVE && tokens.get(cell) == token));
  }

  /** Tells whether a resource is in use with a token. */
  public boolean holds(int resource, int time, long token) {
    int cell = cell(resource, time);
    return cell >= 0 && users.get(cell) != 0 && tokens.get(cell) == token;
  }

  /** Takes or shares a resource, and tells whether it could. */
  public boolean claim(int resource, int time, long token) {
    if (!allows(resource, time, token)) {
      return false;
    }
    int cell = cell(resource, time);
    users.set(cell, users.get(cell) + 1);
    if (tokens.get(cell) != token) {
      tokens.set(cell, token);
    }
    return true;
  }

  /** Makes all the claims of a table or none, and tells which. */
  public boolean claim(Claim[] table, int time) {
    int mark = journal.mark();
    for (Claim claim : table) {
      if (!claim(claim.resource(), time + claim.offset(), claim.token())) {
        journal.rollBack(mark);
        return false;
      }
    }
    return true;
  }

  /** Gives up one claim, at any point after it was made. */
  public void release(int resource, int time) {
    int cell = cell(resource, time);
    users.set(cell, users.get(cell) - 1);
  }
}
