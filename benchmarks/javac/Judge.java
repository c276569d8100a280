import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.stream.Collectors;
import javax.lang.model.element.*;
import javax.tools.*;

/**
 * Runs javac for compiler.py, in one JVM for all compilations.
 *
 * <p>A request is one line of tab-separated fields: "build" or "check", the class path, the release
 * or nothing, and files. Its answer is such lines too, and ends with an empty one.
 */
public class Judge {
  private static final List<String> OPTIONS =
      List.of("-proc:none", "-implicit:none", "-nowarn", "-Xdiags:verbose", "-Xmaxerrs", "10000");
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  private static final StandardJavaFileManager FILES =
      COMPILER.getStandardFileManager(null, null, StandardCharsets.UTF_8);
  private static final PrintStream OUT = new PrintStream(System.out, false, StandardCharsets.UTF_8);

  public static void main(String[] arguments) throws IOException {
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; OUT.flush()) {
      var fields = List.of(line.split("\t"));
      var classPath = Arrays.stream(fields.get(1).split(File.pathSeparator)).map(File::new).toList();
      FILES.setLocation(StandardLocation.CLASS_PATH, classPath);
      FILES.setLocation(StandardLocation.CLASS_OUTPUT, classPath.subList(0, 1));
      var sources = FILES.getJavaFileObjectsFromStrings(fields.subList(3, fields.size()));
      var options = new ArrayList<>(OPTIONS);
      if (!fields.get(2).isEmpty()) {
        options.addAll(List.of("--release", fields.get(2)));
      }
      var task = (JavacTask) COMPILER.getTask(null, FILES, Judge::report, options, null, sources);
      var units = task.parse();
      task.analyze();
      if (fields.get(0).equals("build")) {
        for (var unit : units) {
          print("file", unit.getSourceFile().getName());
          new Places(Trees.instance(task), unit).scan(unit, null);
        }
        task.generate();
        printPackages();
      }
      print();
    }
  }

  private static void print(Object... fields) {
    OUT.print(Arrays.stream(fields).map(String::valueOf).collect(Collectors.joining("\t", "", "\n")));
  }

  private static void report(Diagnostic<? extends JavaFileObject> it) {
    if (it.getKind() == Diagnostic.Kind.ERROR) {
      var code = it.getCode().replace("compiler.err.", "");
      var file = it.getSource() == null ? "" : it.getSource().getName() + ":" + it.getLineNumber() + ": ";
      print("error", it.getPosition(), code, file + it.getMessage(Locale.ROOT).replaceAll("\\s+", " "));
    }
  }

  private static void printPackages() throws IOException {
    var packages = new TreeSet<String>();
    for (var module : ModuleLayer.boot().modules()) {
      module.getPackages().stream().filter(module::isExported).forEach(packages::add);
    }
    for (var file : FILES.list(StandardLocation.CLASS_PATH, "", Set.of(JavaFileObject.Kind.CLASS), true)) {
      packages.add(FILES.inferBinaryName(StandardLocation.CLASS_PATH, file).replaceFirst("\\.?[^.]*$", ""));
    }
    packages.forEach(name -> print("package", name));
  }

  /** Prints a file's outermost method bodies, and each use of a name with the fields of Python's Place. */
  private static class Places extends TreePathScanner<Void, Void> {
    private final Trees trees;
    private final CompilationUnitTree unit;
    private int methods;

    Places(Trees trees, CompilationUnitTree unit) {
      this.trees = trees;
      this.unit = unit;
    }

    @Override
    public Void visitImport(ImportTree tree, Void unused) {
      return null;
    }

    @Override
    public Void visitPackage(PackageTree tree, Void unused) {
      return null;
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
      var name = tree.getName();
      print("place", name, end(tree) - name.length(), start(tree), false, "", slot("reference", tree));
      return super.visitMemberReference(tree, null);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
      if (methods++ == 0 && tree.getBody() != null && end(tree.getBody()) > 0) {
        print("body", start(tree.getBody()), end(tree.getBody()));
      }
      super.visitMethod(tree, null);
      methods--;
      return null;
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void unused) {
      printPlace(tree.getName(), true);
      return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
      printPlace(tree.getIdentifier(), isTypeOrPackage(new TreePath(getCurrentPath(), tree.getExpression())));
      return super.visitMemberSelect(tree, null);
    }

    private void printPlace(Name name, boolean takesTypes) {
      var path = getCurrentPath();
      var tree = path.getLeaf();
      if (end(tree) < 0) {
        return; // javac made it up
      }
      var chain = path;
      while (chain.getParentPath().getLeaf() instanceof MemberSelectTree) {
        chain = chain.getParentPath();
      }
      var type = trees.getElement(path) instanceof TypeElement it ? it.getQualifiedName() : "";
      print("place", name, end(tree) - name.length(), start(tree), takesTypes, type, slot(chain));
    }

    /** What a probe may replace: its kind, start and end. */
    private String slot(TreePath chain) {
      var tree = chain.getLeaf();
      var parent = chain.getParentPath().getLeaf();
      for (var value = chain; value.getLeaf() instanceof ExpressionTree; value = value.getParentPath()) {
        if (value.getParentPath().getLeaf() instanceof AnnotationTree annotation
            && annotation.getAnnotationType() != value.getLeaf()) {
          var last = annotation.getArguments().get(annotation.getArguments().size() - 1);
          // Where an argument starts, either an element's name or the value of `value` may stand.
          var startsArgument = start(value.getLeaf()) == start(tree);
          var end = end(last instanceof AssignmentTree it ? it.getExpression() : last);
          return startsArgument ? "argument\t" + start(tree) + "\t" + end : slot("constant", tree);
        }
        if (value.getParentPath().getLeaf() instanceof AnnotationTree) {
          break;
        }
      }
      if (parent instanceof MemberReferenceTree
          || parent instanceof MethodInvocationTree call && call.getMethodSelect() == tree) {
        return slot("expression", parent);
      }
      if (!isTypeOrPackage(chain)) {
        var isLabel = parent.getKind().name().matches("CASE|CONSTANT_CASE_LABEL");
        return slot(isLabel ? "name" : "expression", tree);
      }
      // An expression could also start where the type of a cast, a lambda's parameter or a local does.
      var outer = chain.getParentPath();
      while (start(outer.getLeaf()) == start(tree) && !(outer.getLeaf() instanceof VariableTree)) {
        outer = outer.getParentPath();
      }
      if (outer.getLeaf() instanceof TypeCastTree) {
        return slot("expression", outer.getLeaf());
      }
      if (outer.getLeaf() instanceof VariableTree local && start(local) == start(tree)) {
        var owner = outer.getParentPath().getLeaf();
        return switch (owner.getKind()) {
          case LAMBDA_EXPRESSION -> slot("expression", owner);
          case BLOCK, CASE -> "statement\t" + start(local) + "\t" + start(local);
          case FOR_LOOP, ENHANCED_FOR_LOOP, TRY -> slot("statement", owner);
          default -> slot("name", tree);
        };
      }
      return slot("name", tree);
    }

    private String slot(String kind, Tree tree) {
      return kind + "\t" + start(tree) + "\t" + end(tree);
    }

    private boolean isTypeOrPackage(TreePath path) {
      var element = trees.getElement(path);
      return element instanceof QualifiedNameable || element instanceof TypeParameterElement;
    }

    private long start(Tree tree) {
      return trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private long end(Tree tree) {
      return trees.getSourcePositions().getEndPosition(unit, tree);
    }
  }
}
