package eigenlight.instruments.emulator;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The faults in force on one virtual bench. */
public final class Faults {
  private final Set<Fault> active = ConcurrentHashMap.newKeySet();

  public void add(Fault fault) {
    active.add(fault);
  }

  boolean has(Fault fault) {
    return active.contains(fault);
  }

  /** For a fault that happens once: whether that is now. */
  boolean take(Fault fault) {
    return active.remove(fault);
  }
}
