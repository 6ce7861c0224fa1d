package eigenlight.data.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Streams matrices from text: tables with a blank line between them, MATLAB and NumPy literals, or
 * Matrix Market.
 */
public final class MatrixReader implements AutoCloseable {
  // A bracket before a number, alone or after "A =" or "array(", unlike the one in "stress [MPa]".
  private static final Pattern LITERAL =
      Pattern.compile("(?i)^\\s*(?:[^\\[]*[=(*]\\s*)?(?=\\[[\\[\\s]*(?:[-+.\\d]|nan|inf|$))");
  // As in "4 1; 1 3": spaces part numbers, so the semicolon must part rows.
  private static final Pattern BARE_LITERAL =
      Pattern.compile("\\s*[-+.\\d][^;\\s]*[ \\t]+[-+.\\d][^;]*;\\s*\\S");

  /**
   * A matrix and the line that it began on.
   *
   * @param id the text of the file's id column, for {@link eigenlight.io.Csv#text}; null if the
   *     file has no such column, and then for all of its matrices
   */
  public record Entry(SymmetricMatrix matrix, int line, @Nullable String id) {}

  private final NumberRows file;
  private final Grid grid;
  private final Queue<Entry> ready = new ArrayDeque<>();
  private int brackets;
  private boolean foundAny;
  private boolean market;

  public MatrixReader(NumberRows file) {
    this(file, null);
  }

  /** {@code columns} says what each column holds, if each row is a matrix. */
  public MatrixReader(NumberRows file, @Nullable String columns) {
    InputException.require(columns == null, "--columns cannot be used with this file");
    this.file = file;
    grid = new Grid(file);
  }

  /** Reads typed text, in which a semicolon always ends a row: {@code "4,1;1,3"}. */
  public static MatrixReader ofText(String text) {
    return ofText(text, null);
  }

  public static MatrixReader open(Path file, @Nullable String columns) {
    return new MatrixReader(NumberRows.open(file), columns);
  }

  public static MatrixReader ofText(String text, @Nullable String columns) {
    String literal = text.contains(";") && !text.contains("[") ? "[" + text + "]" : text;
    return new MatrixReader(
        new NumberRows(new ByteArrayInputStream(literal.getBytes(UTF_8)), "the matrix"), columns);
  }

  /** All of a file's matrices, or an error as soon as there are more than {@code limit}. */
  public static List<SymmetricMatrix> readAll(Path path, int limit) {
    try (MatrixReader reader = new MatrixReader(NumberRows.open(path))) {
      return reader.rest(limit);
    }
  }

  public List<SymmetricMatrix> rest(int limit) {
    List<SymmetricMatrix> matrices = new ArrayList<>();
    for (Entry entry = next(); entry != null; entry = next()) {
      if (matrices.size() == limit) {
        throw error(entry, "more matrices than the limit of " + limit);
      }
      matrices.add(entry.matrix());
    }
    return matrices;
  }

  /** The next matrix, or null after the last. */
  public @Nullable Entry next() {
    while (ready.isEmpty()) {
      String line = file.nextLine();
      if (line == null) {
        finish();
        break;
      }
      read(line);
    }
    return ready.poll();
  }

  /** An error that names where a matrix was. */
  public InputException error(Entry entry, String cause) {
    return file.error(entry.line(), cause);
  }

  @Override
  public void close() {
    file.close();
  }

  private void read(String whole) {
    if (MatrixMarket.opens(whole)) {
      endMatrix();
      int line = file.line();
      add(MatrixMarket.read(whole, file), line);
      market = true;
      return;
    }
    String line = NumberRows.withoutComment(whole);
    if (market && !line.isBlank()) {
      throw file.error(file.line(), "more entries than the Matrix Market header declares");
    }
    Matcher opening = brackets == 0 && line.indexOf('[') >= 0 ? LITERAL.matcher(line) : null;
    if (opening != null && opening.lookingAt()) {
      grid.dropTitles();
      readLiteral(opening.group().contains("*") ? "*" : line.substring(opening.end()));
    } else if (brackets > 0) {
      readLiteral(line);
    } else if (line.indexOf(';') >= 0 && BARE_LITERAL.matcher(line).lookingAt()) {
      readLiteral("[" + line + "]");
    } else if (!line.isBlank() || whole.isBlank() || !grid.isShort()) {
      readTableRow(file.split(line));
    }
  }

  private void readTableRow(Row row) {
    if (Collections.frequency(row.numbers(), null) < row.cells().size()) {
      grid.add(row);
      return;
    }
    grid.dropTitles();
    if (!row.cells().isEmpty() && grid.isShort()) {
      throw file.error(row.line(), Grid.notANumber(row, 0));
    }
    if (!grid.isDoubleSpaced()) {
      endMatrix();
    }
    if (row.cells().size() > 1) {
      grid.sawHeader();
    }
  }

  private void readLiteral(String line) {
    StringBuilder row = new StringBuilder();
    char previous = ' ';
    for (char c : line.replace("...", "").toCharArray()) {
      if (c == '[' || c == ']' || c == ';') {
        addLiteralRow(row);
        brackets += c == '[' ? 1 : c == ']' && brackets > 0 ? -1 : 0;
        // "]]" ends one matrix of a NumPy stack.
        if (c == ']' && (previous == ']' || brackets == 0)) {
          endMatrix();
        }
      } else if (brackets > 0) {
        row.append(c == ',' || c == '\t' ? ' ' : c);
      } else if ("*/^+-".indexOf(c) >= 0) {
        throw file.error(file.line(), "arithmetic on a matrix cannot be read");
      }
      previous = c == ' ' ? previous : c;
    }
    addLiteralRow(row);
  }

  private void addLiteralRow(StringBuilder text) {
    Row row = file.split(text.toString());
    text.setLength(0);
    int flaw = row.numbers().indexOf(null);
    if (flaw >= 0) {
      throw file.error(row.line(), Grid.notANumber(row, flaw));
    }
    if (!row.cells().isEmpty()) {
      grid.add(row);
    }
  }

  private void endMatrix() {
    if (!grid.isEmpty()) {
      SymmetricMatrix matrix = grid.take();
      add(matrix, grid.line());
    }
  }

  private void add(SymmetricMatrix matrix, int line) {
    ready.add(new Entry(matrix, line, null));
    foundAny = true;
  }

  private void finish() {
    if (brackets > 0) {
      throw file.error(file.line(), "a bracket is never closed");
    }
    grid.dropTitles();
    endMatrix();
    InputException.require(foundAny, file.source() + ": no matrix found");
  }
}
