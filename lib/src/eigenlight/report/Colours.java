package eigenlight.report;

import java.awt.Color;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The colour of each named case of a figure. A name has one colour in all its panels, and the
 * paper's networks have theirs in every figure.
 */
final class Colours {
  private static final Map<String, Color> FIXED =
      Map.of(
          "0L", Style.colour(0),
          "5L", Style.colour(1),
          "5L-nonlinear", Style.colour(2),
          "5L-intensity", Style.colour(7),
          "5L-nonlinear-intensity", Style.colour(5),
          "paper, theory", Style.colour(10),
          "paper, measured", Color.BLACK);

  private Colours() {}

  /** Gives each name the first colour that no fixed case, and no name beside it, has. */
  static Map<String, Color> of(List<? extends Panel> panels) {
    List<List<String>> cases = panels.stream().map(Panel::cases).toList();
    Map<String, Color> colours = new HashMap<>(FIXED);
    colours.keySet().retainAll(cases.stream().flatMap(List::stream).toList());
    Set<Color> reserved = new HashSet<>(colours.values());
    if (!reserved.isEmpty()) {
      // Beside one of the paper's networks, the colour of another would be taken for that one.
      reserved.addAll(Style.PALETTE.subList(0, 3));
    }
    panels.forEach(panel -> reserved.addAll(panel.chosenColours()));
    for (String name : cases.stream().flatMap(List::stream).toList()) {
      if (!colours.containsKey(name)) {
        Set<Color> taken = new HashSet<>(reserved);
        cases.stream()
            .filter(names -> names.contains(name))
            .forEach(names -> names.forEach(other -> taken.add(colours.get(other))));
        Color reused = Style.colour(colours.size());
        colours.put(
            name,
            Style.PALETTE.stream().filter(c -> !taken.contains(c)).findFirst().orElse(reused));
      }
    }
    return colours;
  }
}
