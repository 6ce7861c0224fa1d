package eigenlight.data.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Queue;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Streams matrices from a file. It hands each line to the reader of its form: {@link Blocks} one
 * under another, {@link TensorRows} with one matrix a row, a {@link Literal} in brackets, or {@link
 * MatrixMarket}. Whatever might be data is either read or refused with its line, and never skipped.
 * docs/files.md gives the forms. For one thread.
 */
public final class MatrixReader implements AutoCloseable {
  /**
   * A square matrix, and the line that it began on.
   *
   * @param id the text of the file's id column; null if the file has none, and then for all of its
   *     matrices
   */
  @SuppressWarnings("ArrayRecordComponent") // The reader keeps no reference to them.
  public record Entry(double[][] real, double[][] imaginary, int line, @Nullable String id) {}

  private final NumberRows file;
  private final boolean symmetrize;
  private final Queue<Square> ready = new ArrayDeque<>();
  private final Literal literal = new Literal();
  private final Blocks blocks;
  private final TensorRows tensors;
  private int line;
  private boolean foundAny;
  private boolean market;

  /**
   * A reader of real symmetric and of Hermitian matrices.
   *
   * @param columns what each column holds if each row is a matrix and no headings say so: a list
   *     such as {@code "id,xx,yy,zz,xy,xz,yz"}, or upper, lower, voigt or full
   * @param symmetrize whether any other matrix A gives (A + A†) / 2, and is not refused
   */
  public MatrixReader(NumberRows file, @Nullable String columns, boolean symmetrize) {
    this(file, columns, symmetrize, Square.MAX_ORDER);
  }

  private MatrixReader(
      NumberRows file, @Nullable String columns, boolean symmetrize, int maxOrder) {
    this.file = file;
    this.symmetrize = symmetrize;
    blocks = new Blocks(ready, maxOrder);
    tensors = new TensorRows(file, columns, ready);
  }

  public static MatrixReader open(Path file) {
    return new MatrixReader(NumberRows.open(file), null, false);
  }

  public static MatrixReader ofText(String text) {
    return new MatrixReader(typed(text), null, false);
  }

  /** Typed text as a file, in which a semicolon always ends a row: {@code "4,1;1,3"}. */
  public static NumberRows typed(String text) {
    String literal = text.contains(";") && !text.contains("[") ? "[" + text + "]" : text;
    return new NumberRows(new ByteArrayInputStream(literal.getBytes(UTF_8)), "the matrix");
  }

  /** A file's one matrix as it stands, Hermitian or not. */
  public static Entry readSquare(Path file, int maxOrder) {
    try (MatrixReader reader = new MatrixReader(NumberRows.open(file), null, false, maxOrder)) {
      Entry only = Objects.requireNonNull(reader.next(false));
      Entry second = reader.next(false);
      if (second != null) {
        throw reader.error(second, "a second matrix begins here, and the file must hold one");
      }
      return only;
    }
  }

  /** The remaining matrices, each made from its real and imaginary parts. */
  public <M> List<M> rest(int limit, BiFunction<double[][], double[][], M> make) {
    List<M> matrices = new ArrayList<>();
    for (Entry entry = next(); entry != null; entry = next()) {
      if (matrices.size() == limit) {
        throw error(entry, "more matrices than the limit of " + limit);
      }
      matrices.add(make.apply(entry.real(), entry.imaginary()));
    }
    return matrices;
  }

  /** The next matrix, which is exactly Hermitian, or null after the last. */
  public @Nullable Entry next() {
    return next(true);
  }

  private @Nullable Entry next(boolean hermitian) {
    Square square;
    try {
      for (boolean more = true; more && ready.isEmpty(); ) {
        more = readLine();
      }
      square = ready.poll();
      if (square != null && hermitian) {
        square.makeHermitian(symmetrize);
      }
    } catch (InputException e) {
      // Headings that nearly name a tensor explain more than the failure of the other forms.
      throw foundAny ? e : Objects.requireNonNullElse(tensors.nearMiss(), e);
    }
    foundAny |= square != null;
    if (!foundAny) {
      throw new InputException(file.source() + ": no matrix found");
    }
    return square == null
        ? null
        : new Entry(square.real, square.imaginary, square.first.line(), square.id);
  }

  /** An error that names where a matrix was. */
  public InputException error(Entry entry, String cause) {
    return file.error(entry.line(), cause);
  }

  @Override
  public void close() {
    file.close();
  }

  /** Returns false at the end of the file. */
  private boolean readLine() {
    Row row = file.next();
    if (row == null) {
      if (literal.isOpen()) {
        throw file.error(line, "a bracket is never closed");
      }
      blocks.endFile();
      file.checkDecimalMarks();
      return false;
    }
    line = row.line();
    if (literal.isOpen() || (Literal.isTyped(row.text()) && !tensors.isHeaded() && !market)) {
      readLiteral(row, row.text());
    } else if (MatrixMarket.opens(row)) {
      tensors.refuseColumns(row, "Matrix Market");
      blocks.end();
      ready.add(MatrixMarket.read(file, row));
      market = true;
    } else if (market || isMarketFile()) {
      requireEmpty(row);
    } else if (!takesScale(row)) {
      Row plain = tensors.isHeaded() ? row : Printouts.plain(row);
      String brackets = tensors.isHeaded() ? null : Printouts.literal(plain);
      if (brackets != null) {
        readLiteral(plain, brackets);
      } else {
        readRow(plain);
      }
    }
    return true;
  }

  private boolean takesScale(Row row) {
    Double factor = Printouts.scale(row);
    if (factor != null && tensors.isActive()) {
      tensors.scale(factor);
    } else if (factor != null) {
      blocks.scaleNext(row, factor);
    }
    return factor != null;
  }

  private void readRow(Row row) {
    if (tensors.takesHeadings(row)) {
      blocks.abandon();
    } else if (tensors.isActive()) {
      tensors.add(row);
    } else {
      blocks.add(row);
    }
  }

  private void readLiteral(Row row, String text) {
    blocks.end();
    for (Row typed : literal.read(row, text)) {
      if (tensors.isActive()) {
        tensors.add(typed);
      } else {
        blocks.addTyped(typed);
      }
    }
  }

  private boolean isMarketFile() {
    String name = foundAny ? "" : file.source().toLowerCase(Locale.ROOT);
    return name.endsWith(".mtx") || name.endsWith(".mtx.gz");
  }

  private void requireEmpty(Row row) {
    if (!row.isEmpty()) {
      throw row.error(
          market
              ? "more entries than the Matrix Market header declares"
              : "an .mtx file must begin with a banner, such as %%MatrixMarket matrix coordinate"
                  + " real symmetric");
    }
  }
}
