package eigenlight.data.files;

import eigenlight.io.InputException;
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
final class Headings {
  private static final Pattern ID =
      Pattern.compile(
          "(?i)(.*[\\W_])?(id|name|label)|(sample|element|node|voxel|point|event|atom)(id)?"
              + "|index|idx|unnamed: 0|no\\.?|nr|#|row|case|matrix|tensor|variable|var");
  // Two indices that end a word.
  private static final Pattern INDICES =
      Pattern.compile("(?=([\\p{L}\\d])(?:\\]\\[|[_,.'-]? ?)([\\p{L}\\d])(?![\\p{L}\\d]))");
  private static final int MAX_LENGTH = 100;

  // Stresses are often σ on the diagonal and τ off it. Shear strain γ is twice the element, and so
  // is not here.
  private static final Map<String, String> NORMAL = Map.of("tau", "sigma", "τ", "σ", "t", "s");

  /** The headings that differ only in their indices, with the column of each pair. */
  private record Family(String before, String after) {}

  private final List<String> names = new ArrayList<>();
  private final Map<Family, Map<String, Integer>> families = new LinkedHashMap<>();
  private final List<int[][]> tensors = new ArrayList<>();
  private @Nullable String problem;

  Headings(List<String> cells) {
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

  static boolean isId(String heading) {
    return ID.matcher(heading).matches();
  }

  /** For each whole tensor, the column of each element. Mirrored elements may share one. */
  List<int[][]> tensors() {
    return tensors;
  }

  /** What keeps these headings from being a tensor's, if they come close. */
  @Nullable String problem() {
    return problem;
  }

  /** The columns of a packing such as "upper" of so many numbers, or null if it is no packing. */
  static int @Nullable [][] packed(String packing, int first, int count) {
    if (!List.of("upper", "lower", "voigt", "full").contains(packing)) {
      return null;
    }
    boolean full = packing.equals("full");
    int order = (int) Math.sqrt(full ? count : 2.0 * count);
    InputException.require(
        order > 1
            && order <= (packing.equals("voigt") ? 3 : Squares.MAX_ORDER)
            && count == (full ? order * order : order * (order + 1) / 2),
        count
            + " numbers make no '"
            + packing
            + "' matrix; if the first is an id, give --columns id,"
            + packing);
    int[][] columns = new int[order][order];
    for (int i = 0; i < order; i++) {
      for (int j = 0; j < order; j++) {
        int low = Math.min(i, j);
        int high = Math.max(i, j);
        columns[i][j] =
            first
                + switch (packing) {
                  case "upper" -> low * order - low * (low + 1) / 2 + high;
                  case "lower" -> high * (high + 1) / 2 + low;
                  case "voigt" -> i == j ? i : count - i - j;
                  default -> i * order + j;
                };
      }
    }
    return columns;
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
    if (order < 2 || order > Squares.MAX_ORDER) {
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
        Integer column =
            i == j
                ? diagonal(family, axes.get(i))
                : pairs.getOrDefault(pair, pairs.get(axes.get(j) + axes.get(i)));
        if (column != null && column >= 0) {
          columns[i][j] = column;
          diagonals += i == j ? 1 : 0;
        } else if (lacking == null) {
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
