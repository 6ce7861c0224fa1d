package eigenlight.data.files;

import static org.junit.jupiter.api.Assertions.assertEquals;

import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Spoil any cell, row or matrix of a valid file, and it is read rightly or refused with a line. */
class CorruptionTest {
  private static final List<String> JUNK =
      List.of(
          "", "NA", "NaN", "#N/A", "#DIV/0!", "####", "?", "-", "1/2", "5%", "2+i3", "1.2.3",
          "<0.1", "4.5x", "abc", "x", "None", "TRUE", "inf", "3-Jan");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+[.,]\\d\\d");
  private static final List<Pattern> PARTS =
      List.of(NUMBER, Pattern.compile(".+"), Pattern.compile("(?s).+"));
  private static final Pattern LINE = Pattern.compile("line (\\d+)");

  /** How a program writes a matrix. Elements, and nothing else, have two decimals. */
  enum Form {
    SPACES("", "", " "),
    COMMAS("", "", ","),
    TABS("", "", "\t"),
    SEMICOLONS("", "", ";"),
    TITLED("Matrix 7\n", "", " "),
    HEADED("a,b,c,d\n", "", ","),
    LABELLED(",a,b,c,d\n", "@,", ","),
    ROW_LABELS("", "@,", ","),
    PANDAS_CSV(",0,1,2,3\n", "#,", ","),
    PANDAS_PRINT("   a  b  c  d\n", "@  ", "  "),
    R_PRINT("     [,1] [,2] [,3] [,4]\n", "[+,] ", " "),
    LOWER("", "", " "),
    LOWER_LABELLED(",a,b,c,d\n", "@,", ","),
    UPPER("", "", ","),
    MATLAB("", "", " "),
    NUMPY("", "", ", "),
    MARKET("", "", "\n"),
    TENSORS("", "", ","),
    TENSORS_WITH_IDS("", "", "\t");

    private final String header;
    private final String label;
    private final String delimiter;

    Form(String header, String label, String delimiter) {
      this.header = header;
      this.label = label;
      this.delimiter = delimiter;
    }

    String write(SymmetricMatrix matrix, boolean first) {
      int n = matrix.order();
      List<String> rows = new ArrayList<>();
      List<String> names = new ArrayList<>();
      for (int i = 0; i < n; i++) {
        List<String> cells = new ArrayList<>();
        for (int j = 0; j < n; j++) {
          boolean lowerOnly = name().startsWith("LOWER") || name().startsWith("TENSORS");
          if (j <= i || !lowerOnly) {
            cells.add(this == UPPER && j < i ? "" : String.valueOf(matrix.get(i, j)));
            names.add("S" + (i + 1) + (j + 1));
          }
        }
        String start = label.replace('@', (char) ('a' + i)).replace('#', (char) ('0' + i));
        rows.add(start.replace('+', (char) ('1' + i)) + String.join(delimiter, cells));
      }
      // Headings are given for order 4, and lose those that a smaller matrix lacks.
      String top =
          this == TITLED
              ? header
              : header.replaceFirst("([, ]+(\\[,.\\]|\\w)){" + (4 - n) + "}\n", "\n");
      return switch (this) {
        case SEMICOLONS -> String.join("\n", rows).replace('.', ',') + "\n\n";
        case MATLAB -> "A = [" + String.join("\n", rows) + "];\n";
        case NUMPY -> "array([[" + String.join("],\n [", rows) + "]])\n";
        case MARKET ->
            "%%MatrixMarket matrix array real general\n"
                + n
                + " "
                + n
                + "\n"
                + String.join("\n", rows)
                + "\n";
        case TENSORS ->
            (first ? String.join(",", names) + "\n" : "") + String.join(",", rows) + "\n";
        case TENSORS_WITH_IDS ->
            (first ? "id\t" + String.join("\t", names) + "\n" : "")
                + "p\t"
                + String.join("\t", rows)
                + "\n";
        default -> top + String.join("\n", rows) + "\n\n";
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void nothingIsSkippedOrMisread(Form form) {
    // On a thread of its own, since each of thousands of refusals would record JUnit's deep stack.
    assertEquals(List.of(), CompletableFuture.supplyAsync(() -> faults(form)).join());
  }

  private static List<String> faults(Form form) {
    Random random = new Random(form.name().hashCode());
    List<String> faults = new ArrayList<>();
    for (int order = 2; order <= 4; order++) {
      List<SymmetricMatrix> matrices = new ArrayList<>();
      List<String> texts = new ArrayList<>();
      for (int m = 0; m < 3; m++) {
        double[] upper = new double[SymmetricMatrix.elements(order)];
        Arrays.setAll(upper, i -> (2 * random.nextInt(-40, 40) + 1) / 4.0);
        matrices.add(SymmetricMatrix.ofUpper(upper));
        texts.add(form.write(matrices.get(m), m == 0));
      }
      assertEquals(matrices, MatrixReaderTest.read(String.join("", texts)));
      for (int m = 0; m < 3; m++) {
        String before = String.join("", texts.subList(0, m));
        String after = String.join("", texts.subList(m + 1, 3));
        for (String junk : JUNK) {
          for (String spoilt : spoil(texts.get(m), junk)) {
            if (!isValidWithLess(form, spoilt, texts.get(m), m == 2)) {
              check(before, spoilt, after, matrices, faults);
            }
          }
        }
      }
    }
    return faults.subList(0, Math.min(faults.size(), 10));
  }

  /** The text with junk for each number in turn, for each line's numbers, and for all of them. */
  private static List<String> spoil(String text, String junk) {
    List<String> spoilt = new ArrayList<>();
    for (Pattern part : PARTS) {
      for (Matcher at = part.matcher(text); at.find(); ) {
        String inside = NUMBER.matcher(at.group()).replaceAll(junk);
        spoilt.add(text.substring(0, at.start()) + inside + text.substring(at.end()));
      }
    }
    spoilt.removeIf(text::equals);
    return spoilt;
  }

  /** Erasing leaves a valid file if it takes a whole bare matrix, or the last row of a list. */
  private static boolean isValidWithLess(Form form, String spoilt, String whole, boolean last) {
    return spoilt.replace("Matrix 7", "").isBlank()
        || (form == Form.TENSORS && last && spoilt.matches(",+\n"))
        || (form == Form.LOWER && whole.startsWith(spoilt.stripTrailing() + "\n"));
  }

  private static void check(
      String before,
      String spoilt,
      String after,
      List<SymmetricMatrix> right,
      List<String> faults) {
    try {
      if (!MatrixReaderTest.read(before + spoilt + after).equals(right)) {
        faults.add("\nmisread: " + spoilt.replace("\n", "⏎") + " @" + before.lines().count());
      }
    } catch (InputException e) {
      Matcher named = LINE.matcher(String.valueOf(e.getMessage()));
      long line = named.find() ? Long.parseLong(named.group(1)) - before.lines().count() : 0;
      // A line too few shows only at the line after.
      if (line < 1 || line > spoilt.lines().count() + 1) {
        faults.add(
            "\n"
                + e.getMessage()
                + ": "
                + spoilt.replace("\n", "⏎")
                + " @"
                + before.lines().count());
      }
    }
  }
}
