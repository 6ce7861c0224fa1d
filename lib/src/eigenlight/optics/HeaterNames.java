package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Which shifter each of a reading's settings drives, and what the user calls it.
 *
 * <p>A chip file's {@code heaters} may list the shifters' own names in another order. Or it may
 * give new names in the usual order, to the shifters of a shape and to any modulators, which have
 * no instances in the file. A netlist's list may leave those modulators out.
 *
 * @param own the shifters' own names, in the usual order: the modulators, then along the mesh
 * @param shifters the own name of each setting's shifter
 * @param shown the user's name for each setting
 */
record HeaterNames(List<String> own, List<String> shifters, List<String> shown) {
  /** Checks the given names, if there are any, against the mesh. */
  static HeaterNames of(Mesh mesh, int modulators, List<String> given) {
    List<String> own = new ArrayList<>();
    for (int heater = 0; heater < modulators + (mesh.isNetlist() ? 0 : mesh.phases()); heater++) {
      own.add((mesh.isNetlist() ? "modulator_shifter" : "shifter") + heater);
    }
    if (mesh.isNetlist()) {
      own.addAll(mesh.netlist().heaters());
      requireDistinct(own);
    }
    if (given.isEmpty()) {
      return new HeaterNames(own, own, own);
    }
    List<String> drawn = own.subList(modulators, own.size());
    List<String> shown = new ArrayList<>(given);
    if (mesh.isNetlist()
        && (shown.size() < modulators
            || !Collections.disjoint(shown.subList(0, modulators), drawn))) {
      shown.addAll(0, own.subList(0, modulators));
    }
    requireDistinct(shown);
    List<String> shifters = own;
    if (mesh.isNetlist()) {
      requireSame(shown.subList(modulators, shown.size()), drawn);
      shifters = new ArrayList<>(shown);
      Collections.copy(shifters, own.subList(0, modulators));
    } else if (shown.size() == own.size() && Set.copyOf(own).containsAll(shown)) {
      require(
          shown.subList(0, modulators).equals(own.subList(0, modulators)),
          "'heaters' must start with the modulators' shifters, in their own order");
      shifters = shown;
    }
    require(
        shown.size() == own.size(),
        "'heaters' has " + shown.size() + " names, and the chip has " + own.size() + " heaters");
    return new HeaterNames(own, shifters, shown);
  }

  private static void requireDistinct(List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      require(!name.isBlank(), "'heaters' has a name that is blank");
      require(seen.add(name), "'heaters' names '" + name + "' twice");
    }
  }

  private static void requireSame(List<String> listed, List<String> shifters) {
    Set<String> unlisted = new LinkedHashSet<>(shifters);
    for (String name : listed) {
      require(unlisted.remove(name), "'heaters' names '" + name + "', which is no shifter");
    }
    if (!unlisted.isEmpty()) {
      throw new InputException("'heaters' lacks the shifter '" + unlisted.iterator().next() + "'");
    }
  }

  /** The same heaters, with the user's names as their own if those can be instances in SAX. */
  HeaterNames asInstances() {
    Pattern usable =
        Pattern.compile(
            "(?!(coupler|splitter|combiner|multiport|nonlinear|gain)\\d+$)[A-Za-z_]\\w*");
    List<String> renamed = new ArrayList<>(own);
    for (int heater = 0; heater < own.size(); heater++) {
      if (!shown.get(heater).equals(shifters.get(heater))) {
        if (!usable.matcher(shown.get(heater)).matches()) {
          return this;
        }
        renamed.set(heater, shown.get(heater));
      }
    }
    return new HeaterNames(renamed, shown, shown);
  }
}
