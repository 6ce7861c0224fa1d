package eigenlight.notebook;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import jdk.jshell.SourceCodeAnalysis.Documentation;
import org.jspecify.annotations.Nullable;

/** What Shift-Tab shows. JShell looks only in the JDK's sources, so this reads the library's. */
final class Descriptions {
  private final Path sources;

  /** The library's doc comments by {@link #key}. They are read at the first Shift-Tab. */
  private final Map<String, @Nullable String> comments = new HashMap<>();

  /** The first interface of each class that has one. */
  private final Map<String, String> interfaces = new HashMap<>();

  Descriptions(Path sources) {
    this.sources = sources;
  }

  /** The signature, and under it its description, if it has one. */
  String of(Documentation found) {
    if (comments.isEmpty()) {
      readSources();
    }
    String comment = found.javadoc() != null ? found.javadoc() : comment(key(found.signature()));
    String text =
        Objects.requireNonNullElse(comment, "")
            .replaceAll(
                "\\{@link\\s+[^\\s(}]+(?:\\([^)]*\\))?\\s+([^}]*)}", "$1") // A link's label.
            .replaceAll("\\{@\\w+\\s+#?([^}]*)}", "$1")
            .replaceAll("</?(p|pre|b|i|ul|li)>|@param |(?m)^ ", "");
    return found.signature() + "\n" + text.strip().indent(4);
  }

  // A method that has no comment of its own may implement one that has.
  private @Nullable String comment(String key) {
    String type = key.replaceFirst("\\W.*", "");
    return comments.get(key) != null
        ? comments.get(key)
        : comments.get(interfaces.get(type) + key.substring(type.length()));
  }

  /** Cuts a signature down to such as {@code Recipe.train(Network,Dataset)}, or {@code Recipe}. */
  private static String key(String signature) {
    return signature
        .replaceAll("<[^()]*?>(?![^<()]*>)| throws .*|@[\\w.]+ ", "") // Generics and the like.
        .replace("...", "[]")
        .replaceAll(" \\w+(?=[,)])", "") // The parameters' names.
        .replaceAll("(?<=[(,]) ?(\\w+\\.)*", "") // Their types' packages.
        .replaceFirst("^[^(]* ", "") // The result's type.
        .replaceFirst("^(\\w+\\.)*(?=[A-Z]\\w*(\\.[a-z]\\w*)?(\\(|$))", ""); // The class's package.
  }

  private void readSources() {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    try (Stream<Path> all = Files.walk(sources);
        StandardJavaFileManager files =
            compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      List<Path> java = all.filter(file -> file.toString().endsWith(".java")).toList();
      JavacTask task =
          (JavacTask)
              compiler.getTask(
                  null, files, null, null, null, files.getJavaFileObjectsFromPaths(java));
      for (CompilationUnitTree file : task.parse()) {
        file.getTypeDecls()
            .forEach(
                type -> note(new TreePath(new TreePath(file), type), "", Trees.instance(task)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Keeps the comment of a method of this class, or those of a class and all its members. */
  private void note(TreePath path, String className, Trees trees) {
    if (path.getLeaf() instanceof ClassTree type) {
      String name = type.getSimpleName().toString();
      comments.put(name, trees.getDocComment(path));
      type.getImplementsClause().stream().limit(1).forEach(i -> interfaces.put(name, i.toString()));
      type.getMembers().forEach(member -> note(new TreePath(path, member), name, trees));
    } else if (path.getLeaf() instanceof MethodTree method) {
      String name = method.getReturnType() == null ? "" : "." + method.getName();
      String signature = className + name + "(" + method.getParameters() + ")";
      comments.put(key(signature), trees.getDocComment(path));
    }
  }
}
