package dev.lockstep.mncore2.emu;

/** What a memory holds before it is written, where that is not zero. */
interface Background {
  long at(int index);
}
