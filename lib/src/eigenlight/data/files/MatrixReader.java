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
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Streams matrices from a file: blocks one under another, a table with one matrix a row, literals
 * or Matrix Market. Whatever might be data is either read or refused with its line, and never
 * skipped. docs/files.md gives the grammar. For one thread.
 */
public final class MatrixReader implements AutoCloseable {
  /**
   * A matrix and the line that it began on.
   *
   * @param id the text of the file's id column, for {@link eigenlight.io.Csv#text}; null if the
   *     file has no such column, and then for all of its matrices
   */
  public record Entry(SymmetricMatrix matrix, int line, @Nullable String id) {
    public double[][] real() {
      double[][] real = new double[matrix.order()][matrix.order()];
      for (int i = 0; i < real.length * real.length; i++) {
        real[i / real.length][i % real.length] = matrix.get(i / real.length, i % real.length);
      }
      return real;
    }

    public double[][] imaginary() {
      return new double[matrix.order()][matrix.order()];
    }
  }

  /** The remaining matrices, each made from its real and imaginary parts. */
  public <M> List<M> rest(int limit, BiFunction<double[][], double[][], M> make) {
    return rest(limit).stream()
        .map(matrix -> new Entry(matrix, 0, null))
        .map(entry -> make.apply(entry.real(), entry.imaginary()))
        .toList();
  }

  private final NumberRows file;
  private final Queue<Entry> ready = new ArrayDeque<>();
  private final Blocks blocks;
  private final Literal literal;
  private final List<Row> typed = new ArrayList<>();
  // Set once the file is known to hold one matrix a row.
  private @Nullable TensorRows table;
  private boolean headed;
  // Headings that name a tensor, until the next row shows whether they head a table of tensors.
  private @Nullable Row headings;
  private boolean inComment;
  private @Nullable Row emptyUnderHeadings;
  private @Nullable InputException nearMiss;
  private boolean foundAny;
  private boolean market;

  public MatrixReader(NumberRows file) {
    this(file, null);
  }

  /**
   * {@code columns} says what each column holds if each row is a matrix and no headings say so: a
   * list such as {@code "id,xx,yy,zz,xy,xz,yz"}, or upper, lower, voigt or full.
   */
  public MatrixReader(NumberRows file, @Nullable String columns) {
    this.file = file;
    blocks = new Blocks(file, ready::add);
    literal = new Literal(file, this::addTyped, this::endTyped);
    table = columns == null ? null : new TensorRows(file, columns, ready::add);
  }

  /** {@code columns} is as for the constructor. */
  public static MatrixReader open(Path file, @Nullable String columns) {
    return new MatrixReader(NumberRows.open(file), columns);
  }

  public static MatrixReader open(String file, @Nullable String columns) {
    return open(Path.of(file), columns);
  }

  /** Reads typed text, in which a semicolon always ends a row: {@code "4,1;1,3"}. */
  public static MatrixReader ofText(String text) {
    return ofText(text, null);
  }

  public static MatrixReader ofText(String text, @Nullable String columns) {
    String literal = text.contains(";") && !text.contains("[") ? "[" + text + "]" : text;
    return new MatrixReader(
        new NumberRows(new ByteArrayInputStream(literal.getBytes(UTF_8)), "the matrix"), columns);
  }

  /** All of a file's matrices, or an error as soon as there are more than {@code limit}. */
  public static List<SymmetricMatrix> readAll(Path path, int limit) {
    try (MatrixReader reader = open(path, null)) {
      return reader.rest(limit);
    }
  }

  public static List<SymmetricMatrix> readAll(String path, int limit) {
    return readAll(Path.of(path), limit);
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
    for (boolean more = true; more && ready.isEmpty(); ) {
      String line = file.nextLine();
      more = line != null;
      try {
        if (line != null) {
          read(line);
        } else {
          finish();
        }
      } catch (InputException e) {
        throw nearMiss != null && !foundAny ? nearMiss : e;
      }
    }
    foundAny |= !ready.isEmpty();
    if (!foundAny) {
      throw new InputException(file.source() + ": no matrix found");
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
      blocks.end();
      int line = file.line();
      ready.add(new Entry(MatrixMarket.read(whole, file), line, null));
      market = true;
      return;
    }
    String line = NumberRows.withoutComment(whole);
    if (line.isBlank() && !whole.isBlank()) {
      readComment(whole);
      return;
    }
    if (!line.isBlank() && (market || isMarketFile())) {
      throw file.error(
          file.line(),
          market
              ? "more entries than the Matrix Market header declares"
              : "an .mtx file must begin with a banner, such as %%MatrixMarket matrix coordinate"
                  + " real symmetric");
    }
    if (!headed && !literal.isOpen()) {
      String factor = Printouts.scale(line);
      if (factor != null) {
        scale(file.number(file.split(factor), 0));
        return;
      }
      line = Printouts.plain(line);
    }
    if (headed || headings != null || !literal.read(line, blocks::end)) {
      readRow(file.split(line, table != null ? table.delimiter() : usualDelimiter()));
    }
  }

  private char usualDelimiter() {
    return headings == null || inComment ? ' ' : headings.delimiter();
  }

  private boolean isMarketFile() {
    String name = foundAny ? "" : file.source().toLowerCase(Locale.ROOT);
    return name.endsWith(".mtx") || name.endsWith(".mtx.gz");
  }

  private void scale(double factor) {
    if (table != null) {
      table.scale(factor);
    } else {
      blocks.scaleNext(factor);
    }
  }

  private void readComment(String whole) {
    if (table != null) {
      table.addComment(whole);
    } else if (!literal.isOpen() && !market) {
      blocks.pause();
      Row row = file.splitComment(whole);
      if ((headings == null || inComment) && namesTensor(row)) {
        headings = row;
        inComment = true;
      }
    }
  }

  private void readRow(Row row) {
    Row top = headings;
    if (top != null && row.cells().isEmpty()) {
      emptyUnderHeadings = row;
    } else if (top != null) {
      headings = null;
      TensorRows rows = new TensorRows(file, null, ready::add);
      rows.head(top);
      if (inComment
          ? !row.isText() && row.cells().size() == rows.width()
          : !rows.isLabelledBy(row)) {
        blocks.endMatrix();
        table = rows;
        headed = true;
        if (emptyUnderHeadings != null && emptyUnderHeadings.line() > top.line()) {
          rows.add(emptyUnderHeadings);
        }
      } else if (!inComment) {
        blocks.add(top);
      }
    }
    if (table != null) {
      table.add(row);
    } else if (row.isText() && namesTensor(row)) {
      headings = row;
      inComment = false;
    } else {
      blocks.add(row);
    }
  }

  private boolean namesTensor(Row row) {
    if (row.cells().size() < 3 || row.isNumber(row.start())) {
      return false;
    }
    Headings found = new Headings(row.cells());
    String problem = found.problem();
    if (found.tensors().isEmpty() && problem != null && !foundAny) {
      // Such headings may yet be the variables of one matrix, so this waits for that to fail.
      nearMiss = file.error(row.line(), problem);
    }
    return !found.tensors().isEmpty();
  }

  private void addTyped(Row row) {
    if (table != null) {
      table.add(row);
    } else {
      typed.add(row);
      Blocks.checkSize(file, typed);
    }
  }

  private void endTyped() {
    if (!typed.isEmpty()) {
      blocks.addTyped(typed);
      typed.clear();
    }
  }

  private void finish() {
    if (literal.isOpen()) {
      throw file.error(file.line(), "a bracket is never closed");
    }
    if (table == null) {
      blocks.endFile();
    }
  }
}
