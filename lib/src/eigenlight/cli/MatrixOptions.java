package eigenlight.cli;

import eigenlight.data.files.MatrixReader;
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
 *   List<SymmetricMatrix> all = reader.rest(limit); // or next(), one at a time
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

  /** The file that the argument names, or null if it names none or was not given. */
  public static @Nullable Path file(@Nullable String source) {
    if (source == null || source.equals("-")) {
      return null;
    }
    boolean typed =
        source.contains(";")
            || source.contains("\n")
            || source.contains("[")
            || source.matches("[-+.\\deE]*[ ,][-+.\\deE ,]*");
    return typed && !new File(source).exists() ? null : Path.of(source);
  }

  /** The caller closes the reader. */
  public MatrixReader open(String source) {
    Path file = file(source);
    if (file != null) {
      return MatrixReader.open(file, columns);
    }
    return source.equals("-")
        ? new MatrixReader(new NumberRows(System.in, "standard input"), columns)
        : MatrixReader.ofText(source, columns);
  }
}
