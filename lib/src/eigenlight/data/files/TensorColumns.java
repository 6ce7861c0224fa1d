package eigenlight.data.files;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a tensor's elements among headings such as Dxx, S12, cov[0,1], Mrt or sigma_xy (MPa). */
final class TensorColumns {
  static final List<String> PACKINGS = List.of("upper", "lower", "voigt", "full");

  // Two indices that end a word.
  private static final Pattern INDICES =
      Pattern.compile("(?=([\\p{L}\\d])(?:\\]\\[|[_,.'-]? ?)([\\p{L}\\d])(?![\\p{L}\\d]))");
  private static final int MAX_LENGTH = 100;

  // Stresses are often σ on the diagonal and τ off it. Shear strain γ is twice the element, and so
  // is not here.
  private static final Map<String, String> NORMAL = Map.of("tau", "sigma", "τ", "σ", "t", "s");

  // ANSYS (EPELXY, EPTOXY) and Abaqus (LE12, E.E12) write γ under the element's name. A bare E12
  // is γ if the table is of a mesh's elements or nodes.
  private static final Pattern ENGINEERING_SHEAR =
      Pattern.compile(
          "(?i)(?<![a-z])(ep(el|to|pl|th|cr|sw|tt)_?[xyz]{2}|([lnpeicv]e|the|e\\W+e)_?[123]{2})\\b"
              + "|engineering");

  /** The headings that differ only in their indices, with the column of each pair. */
  private record Family(String before, String after) {}

  private final List<String> names = new ArrayList<>();
  private final Map<Family, Map<String, Integer>> families = new LinkedHashMap<>();
  private final List<int[][]> tensors = new ArrayList<>();
  private @Nullable String problem;

  TensorColumns(List<String> cells) {
    for (String cell : cells) {
      String name = Normalizer.normalize(cell, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
      names.add(name);
      for (Matcher pair = INDICES.matcher(name); name.length() < MAX_LENGTH && pair.find(); ) {
        Family family = new Family(name.substring(0, pair.start()), name.substring(pair.end(2)));
        families
            .computeIfAbsent(family, unused -> new LinkedHashMap<>())
            .merge(pair.group(1) + pair.group(2), names.size() - 1, (one, other) -> -1);
      }
    }
    families.forEach(this::assemble);
  }

  /** Whether a shear's heading names engineering strain γ, which is twice the element. */
  static boolean isEngineeringStrain(String shear, List<String> headings) {
    return ENGINEERING_SHEAR.matcher(shear).find()
        || (shear.matches("E[123]{2}")
            && String.join(" ", headings).matches("(?i).*\\b(elem|node|int(egration)?.?p).*"));
  }

  /** For each whole tensor, the column of each element, or -1 if only its mirror image has one. */
  List<int[][]> tensors() {
    return tensors;
  }

  /** What keeps these headings from being a tensor's, if they come close. */
  @Nullable String problem() {
    return problem;
  }

  /** Headings in one of the {@link #PACKINGS}: as many as {@code count}, if that makes a matrix. */
  static List<String> headingsOf(String packing, int count) {
    if (packing.equals("voigt")) {
      return count == 3 ? List.of("xx", "yy", "xy") : List.of("xx", "yy", "zz", "yz", "xz", "xy");
    }
    int order = (int) Math.sqrt(packing.equals("full") ? count : 2.0 * count);
    List<String> headings = new ArrayList<>();
    for (char i = 'a'; i < 'a' + Math.min(order, Square.MAX_ORDER); i++) {
      for (char j = packing.equals("upper") ? i : 'a'; j < 'a' + order; j++) {
        if (j <= i || !packing.equals("lower")) {
          headings.add("" + i + j);
        }
      }
    }
    return headings;
  }

  private void assemble(Family family, Map<String, Integer> pairs) {
    List<String> axes = new ArrayList<>();
    for (String pair : pairs.keySet()) {
      List<String> both = List.of(pair.substring(0, 1), pair.substring(1));
      // With no diagonal element for either letter, this is a word such as "id".
      boolean element =
          diagonal(family, both.get(0)) != null || diagonal(family, both.get(1)) != null;
      for (String axis : both) {
        if (element && !axes.contains(axis)) {
          axes.add(axis);
        }
      }
    }
    Collections.sort(axes);
    int order = axes.size();
    if (order < 2 || order > Square.MAX_ORDER) {
      return;
    }
    // A diagonal element with no others in its row, such as plane strain's Szz, still counts.
    if (String.join("", axes).equals("xy") && diagonal(family, "z") != null) {
      axes.add("z");
      order++;
    }
    int[][] columns = new int[order][order];
    String lacking = null;
    int diagonals = 0;
    for (int i = 0; i < order; i++) {
      for (int j = 0; j < order; j++) {
        String pair = axes.get(i) + axes.get(j);
        Integer column = i == j ? diagonal(family, axes.get(i)) : pairs.get(pair);
        boolean mirrored = column == null && pairs.containsKey(axes.get(j) + axes.get(i));
        columns[i][j] = column == null ? -1 : column;
        diagonals += i == j && columns[i][j] >= 0 ? 1 : 0;
        if (columns[i][j] < 0 && !mirrored && lacking == null) {
          String name = "'" + family.before() + pair + family.after() + "'";
          lacking = (column == null ? "no column holds the element " : "two columns hold ") + name;
        }
      }
    }
    if (lacking == null) {
      tensors.add(columns);
    } else if (diagonals > 1 && problem == null) {
      problem = lacking + "; a tensor needs each element once, under one name and unit";
    }
  }

  private @Nullable Integer diagonal(Family family, String axis) {
    String stem = family.before().replaceFirst("[_ ]$", "");
    String normal = NORMAL.getOrDefault(stem, stem) + family.before().substring(stem.length());
    for (String before : List.of(family.before(), normal)) {
      Integer column =
          families.getOrDefault(new Family(before, family.after()), Map.of()).get(axis + axis);
      if (column != null) {
        return column;
      }
      // Finite-element programs write SX for Sxx. A bare x is a position.
      int single = names.indexOf(before + axis + family.after());
      if (single >= 0 && !before.isEmpty() && "xyz".contains(axis)) {
        return single;
      }
    }
    return null;
  }
}
