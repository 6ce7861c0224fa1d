package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.optics.Layer.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * A mesh as text. After the number of inputs, each word is a layer's letter with an optional count,
 * {@code p} for a padded block, {@code clements}, {@code reck}, or a column with gaps, such as
 * {@code m[0,4]} for MZIs on channels (0, 1) and (4, 5) alone.
 */
final class Shape {
  private Shape() {}

  static Mesh parse(String shape) {
    // Spaces and commas part words, except within brackets.
    String[] words = shape.strip().split("[\\s,]+(?![^\\[]*])", -1);
    require(
        words[0].matches("\\d{1,4}"),
        "a shape starts with its number of inputs, as in 9 n2 a n3 or 8 m8");
    Mesh mesh = Mesh.of(Integer.parseInt(words[0]));
    for (int i = 1; i < words.length; i++) {
      mesh = add(mesh, words[i]);
    }
    return mesh;
  }

  private static Mesh add(Mesh mesh, String word) {
    if (word.equalsIgnoreCase("clements")) {
      return mesh.then(Mesh.clements(mesh.outputs()).layers());
    } else if (word.equalsIgnoreCase("reck")) {
      return mesh.then(Mesh.reck(mesh.outputs()).layers());
    }
    require(
        word.matches("[nwcmuagp]\\d{0,4}|[cm]\\[[\\s,]*+(\\d{1,3}+\\b[\\s,]*+)*+]"),
        "'"
            + word
            + "' in the shape is not n, w, c, m, u, a, g or p with an optional count, nor clements,"
            + " reck or a column such as m[0,4]");
    if (word.endsWith("]")) {
      List<Integer> pairs = new ArrayList<>();
      for (String number : word.split("\\D+", -1)) {
        if (!number.isEmpty()) {
          pairs.add(Integer.valueOf(number));
        }
      }
      return mesh.then(List.of(new Layer(kind(word.charAt(0)), pairs)));
    }
    int count = word.length() == 1 ? 1 : Integer.parseInt(word.substring(1));
    return switch (word.charAt(0)) {
      case 'c' -> mesh.couplers(count);
      case 'm' -> mesh.mzis(count);
      case 'p' -> {
        Mesh padded = mesh;
        for (int i = 0; i < count; i++) {
          padded = padded.padded();
        }
        yield padded;
      }
      default -> mesh.then(Collections.nCopies(count, new Layer(kind(word.charAt(0)), List.of())));
    };
  }

  private static Kind kind(char letter) {
    for (Kind kind : Kind.values()) {
      if (kind.letter == letter) {
        return kind;
      }
    }
    throw new AssertionError(letter);
  }

  static String of(Mesh mesh) {
    int modes = mesh.inputs();
    if (modes > 3 && mesh.phases() == modes * (modes - 1) && mesh.equals(Mesh.reck(modes))) {
      return modes + " reck";
    }
    List<String> words = words(mesh);
    StringBuilder shape = new StringBuilder().append(modes);
    for (int i = 0, run; i < words.size(); i += run) {
      String word = words.get(i);
      run = 1;
      while (word.length() == 1 && i + run < words.size() && words.get(i + run).equals(word)) {
        run++;
      }
      shape.append(' ').append(word).append(run > 1 ? Integer.toString(run) : "");
    }
    return shape.toString();
  }

  private static List<String> words(Mesh mesh) {
    int[] widths = mesh.widths();
    Map<Kind, Integer> seen = new EnumMap<>(Kind.class);
    List<String> words = new ArrayList<>();
    for (Layer layer : mesh.layers()) {
      Kind kind = layer.kind();
      int before = seen.getOrDefault(kind, 0);
      seen.put(kind, before + 1);
      boolean usual =
          !kind.joinsPairs() || layer.equals(Layer.filled(kind, before % 2, widths[words.size()]));
      words.add(kind.letter + (usual ? "" : layer.pairs().toString().replace(" ", "")));
    }
    return words;
  }
}
