package eigenlight.cli;

import eigenlight.data.files.MatrixReader;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import java.io.File;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Opens the matrices that a user names: a file, {@code -} for standard input, or a typed matrix.
 * The script declares that argument itself, as text, and this mixin beside it.
 *
 * <pre>{@code
 * Output output = new Output(options.folder(), MatrixOptions.file(source));
 * try (MatrixReader reader = matrices.open(source)) {
 *   List<SymmetricMatrix> all = reader.rest(limit, SymmetricMatrix::of); // or next()
 * }
 * }</pre>
 */
public final class MatrixOptions {
  @Option(
      names = "--columns",
      paramLabel = "NAMES",
      description = {
        "For one matrix a row: what each column holds, such as id,xx,yy,zz,xy,xz,yz,",
        "or upper, lower, voigt or full. See docs/files.md."
      })
  private @Nullable String columns;

  @Option(
      names = "--symmetrize",
      description = "Take (A + A†) / 2 for a matrix that is not symmetric or Hermitian.")
  private boolean symmetrize;

  /** For a run that reads no matrices. */
  public void requireUnused() {
    InputException.require(
        columns == null && !symmetrize,
        (symmetrize ? "--symmetrize" : "--columns")
            + " would have no effect: no matrices are read");
  }

  /** The file that the argument names, or null if it names none or was not given. */
  public static @Nullable Path file(@Nullable String source) {
    if (source == null || source.equals("-")) {
      return null;
    }
    boolean typed =
        source.contains(";")
            || source.contains("\n")
            || source.contains("[")
            || source.matches("[-+.\\deE]*[ ,][-+.\\deEij() ,]*");
    return typed && !new File(source).exists() ? null : Path.of(source);
  }

  /** The caller closes the reader. */
  public MatrixReader open(String source) {
    Path file = file(source);
    NumberRows rows =
        file != null
            ? NumberRows.open(file)
            : source.equals("-")
                ? new NumberRows(System.in, "standard input")
                : MatrixReader.typed(source);
    return new MatrixReader(rows, columns, symmetrize);
  }
}
