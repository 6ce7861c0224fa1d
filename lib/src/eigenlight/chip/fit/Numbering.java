package eigenlight.chip.fit;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Hands out places in the one vector that holds all of a twin's parameters. */
final class Numbering {
  private final Map<ParameterGroup, List<Integer>> places = new EnumMap<>(ParameterGroup.class);
  private int size;

  /** The place of one more member of this group. */
  int add(ParameterGroup group) {
    return add(group, 1);
  }

  /** The first of this many places in a row. */
  int add(ParameterGroup group, int count) {
    for (int i = 0; i < count; i++) {
      places.computeIfAbsent(group, unused -> new ArrayList<>()).add(size++);
    }
    return size - count;
  }

  int size() {
    return size;
  }

  int[] places(ParameterGroup group) {
    return Ints.toArray(places.getOrDefault(group, List.of()));
  }
}
