import com.sun.source.tree.*;
import com.sun.source.util.*;
import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.tree.JCTree;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.*;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

/**
 * Lists what javac takes each name to mean, for bindings.py, in one JVM for all compilations.
 *
 * <p>A request is one line of tab-separated fields: the class path, how many of the files to
 * attribute, and the files. Its answer is such lines too, and ends with an empty one.
 */
public class Bindings extends TreePathScanner<Void, Void> {
  private static final List<String> OPTIONS =
      List.of("-proc:none", "-nowarn", "-Xmaxerrs", "10000", "-XDshould-stop.ifError=FLOW");
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  private static final PrintStream OUT =
      new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);

  private final JavacTask task;
  private final Trees trees;
  private final Map<Element, String> targets = new HashMap<>();

  private Bindings(JavacTask task) {
    this.task = task;
    this.trees = Trees.instance(task);
  }

  public static void main(String[] arguments) throws IOException {
    var files = COMPILER.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; OUT.flush()) {
      var fields = List.of(line.split("\t"));
      var classPath = Arrays.stream(fields.get(0).split(File.pathSeparator)).filter(it -> !it.isEmpty());
      files.setLocation(StandardLocation.CLASS_PATH, classPath.map(File::new).toList());
      var sources = files.getJavaFileObjectsFromStrings(fields.subList(2, fields.size()));
      var task = (JavacTaskImpl) COMPILER.getTask(null, files, Bindings::report, OPTIONS, null, sources);
      var units = new ArrayList<CompilationUnitTree>();
      task.parse().forEach(units::add);
      task.enter();
      var wanted = units.subList(0, Integer.parseInt(fields.get(1)));
      var bindings = new Bindings(task);
      task.analyze(wanted.stream().flatMap(it -> bindings.typesOf(it).stream()).toList());
      for (var unit : wanted) {
        print("file", unit.getSourceFile().getName());
        bindings.scan(unit, null);
      }
      print();
    }
  }

  private static void print(Object... fields) {
    OUT.print(Arrays.stream(fields).map(String::valueOf).collect(Collectors.joining("\t", "", "\n")));
  }

  private static void report(Diagnostic<? extends JavaFileObject> it) {
    // A renamed type's file keeps its name.
    if (it.getKind() == Diagnostic.Kind.ERROR && !it.getCode().endsWith("should.be.in.file")) {
      var file = it.getSource() == null ? "" : it.getSource().getName();
      print("error", file, it.getPosition(), it.getMessage(Locale.ROOT).replaceAll("\\s+", " "));
    }
  }

  private List<Element> typesOf(CompilationUnitTree unit) {
    var types = unit.getTypeDecls().stream().filter(ClassTree.class::isInstance);
    return types.map(it -> elementOf(new TreePath(unit), it)).filter(Objects::nonNull).toList();
  }

  @Override
  public Void visitClass(ClassTree tree, Void unused) {
    if (!tree.getSimpleName().isEmpty()) {
      printName("declaration", nameStart(getCurrentPath()), element(), null);
    }
    return super.visitClass(tree, null);
  }

  @Override
  public Void visitVariable(VariableTree tree, Void unused) {
    if (end(tree) >= 0 || element() != null && element().getKind() == ElementKind.FIELD) {
      printName("declaration", nameStart(getCurrentPath()), element(), null);
    }
    return super.visitVariable(tree, null);
  }

  @Override
  public Void visitTypeParameter(TypeParameterTree tree, Void unused) {
    printName("declaration", nameStart(getCurrentPath()), element(), null);
    return super.visitTypeParameter(tree, null);
  }

  @Override
  public Void visitMethod(MethodTree tree, Void unused) {
    if (end(tree) >= 0 && element() instanceof ExecutableElement method) {
      var start = nameStart(getCurrentPath());
      printName("declaration", start, method, tree.getParameters());
      printOverridden(method, (TypeElement) method.getEnclosingElement(), method.getEnclosingElement());
      if (method.getKind() == ElementKind.CONSTRUCTOR) {
        printName("use", start, method.getEnclosingElement(), null);
      }
    }
    return super.visitMethod(tree, null);
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void unused) {
    printUse(tree.getName());
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
    printUse(tree.getIdentifier());
    return super.visitMemberSelect(tree, null);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
    var length = tree.getMode() == MemberReferenceTree.ReferenceMode.NEW ? 3 : tree.getName().length();
    printName("reference", end(tree) - length, element(), null);
    printImplemented(tree, null);
    return super.visitMemberReference(tree, null);
  }

  @Override
  public Void visitLambdaExpression(LambdaExpressionTree tree, Void unused) {
    printImplemented(tree, tree.getParameters());
    return super.visitLambdaExpression(tree, null);
  }

  @Override
  public Void visitImport(ImportTree tree, Void unused) {
    if (!tree.isStatic() || !(tree.getQualifiedIdentifier() instanceof MemberSelectTree select)) {
      return super.visitImport(tree, null);
    }
    var name = select.getIdentifier();
    if (elementOf(getCurrentPath(), select.getExpression()) instanceof TypeElement owner && !name.contentEquals("*")) {
      var named = task.getElements().getAllMembers(owner).stream().filter(it -> it.getSimpleName().equals(name)).toList();
      printName("import", end(select) - name.length(), named.size() == 1 ? named.get(0) : null, null);
    }
    return scan(select.getExpression(), null);
  }

  @Override
  public Void visitNewClass(NewClassTree tree, Void unused) {
    var called = element();
    if (tree.getClassBody() != null && called != null && trees.getTree(called) instanceof MethodTree made) {
      var first = (ExpressionStatementTree) made.getBody().getStatements().get(0);
      called = elementOf(getCurrentPath(), first.getExpression()); // the `super(` that javac wrote
    }
    printName("call", ((JCTree) tree).pos, called, tree.getArguments());
    return super.visitNewClass(tree, null);
  }

  private void printUse(Name name) {
    var tree = getCurrentPath().getLeaf();
    var parent = getCurrentPath().getParentPath().getLeaf();
    if (parent instanceof MethodInvocationTree call && call.getMethodSelect() == tree) {
      if (end(tree) >= 0) {
        printName("call", end(tree) - name.length(), element(), call.getArguments());
      } else if (call.getArguments().isEmpty()) {
        printName("implicit", ((JCTree) tree).pos, element(), null); // `super()`
      }
    } else if (end(tree) >= 0 && !Set.of("this", "super", "class", "*").contains(name.toString())) {
      printName("use", end(tree) - name.length(), element(), null);
    }
  }

  /** A lambda or a method reference uses the method that it implements. */
  private void printImplemented(Tree tree, List<? extends Tree> parameters) {
    Element implemented = null;
    if (trees.getTypeMirror(getCurrentPath()) instanceof DeclaredType type) {
      var methods = ElementFilter.methodsIn(task.getElements().getAllMembers((TypeElement) type.asElement()));
      implemented = methods.stream().filter(it -> it.getModifiers().contains(Modifier.ABSTRACT)).findAny().orElse(null);
    }
    printName("implicit", ((JCTree) tree).pos, implemented, parameters);
  }

  private void printOverridden(ExecutableElement method, TypeElement owner, Element below) {
    for (var supertype : task.getTypes().directSupertypes(below.asType())) {
      var above = task.getTypes().asElement(supertype);
      for (var other : ElementFilter.methodsIn(above.getEnclosedElements())) {
        if (task.getElements().overrides(method, other, owner)) {
          print("overrides", target(method), target(other));
        }
      }
      printOverridden(method, owner, above);
    }
  }

  /** Prints the fields of Python's Name. */
  private void printName(String role, long start, Element element, List<? extends Tree> arguments) {
    var spans = arguments == null ? List.of("-") : arguments.stream().map(it -> start(it) + ":" + end(it)).toList();
    var isKnown = element != null && element.asType().getKind() != javax.lang.model.type.TypeKind.ERROR;
    print("name", role, start, isKnown ? element.getKind() : "", isKnown ? target(element) : "", String.join(",", spans));
  }

  /** Where a source file declares it, as `file@offset`, or else its signature. */
  private String target(Element element) {
    if (!targets.containsKey(element)) {
      var owner = element.getEnclosingElement();
      var path = element instanceof PackageElement ? null : trees.getPath(element);
      var target = path == null ? owner + "#" + element : path.getCompilationUnit().getSourceFile().getName() + "@" + nameStart(path);
      if (owner instanceof TypeElement type && element instanceof ExecutableElement && path == null) {
        var fields = ElementFilter.fieldsIn(type.getEnclosedElements()).stream();
        var component = fields.filter(it -> type.getKind() == ElementKind.RECORD && it.getSimpleName().equals(element.getSimpleName()));
        target = component.findAny().map(this::target).orElse(trees.getPath(type) == null ? target : "made by javac");
      }
      targets.put(element, target);
    }
    return targets.get(element);
  }

  /** javac's own position is that of the name, but for a type and an annotated enum constant. */
  private long nameStart(TreePath declaration) {
    var tree = declaration.getLeaf();
    var position = ((JCTree) tree).pos;
    var name = tree instanceof ClassTree it ? it.getSimpleName() : tree instanceof VariableTree it ? it.getName() : "";
    try {
      var text = declaration.getCompilationUnit().getSourceFile().getCharContent(true);
      var keyword = tree instanceof ClassTree ? "(?:class|interface|enum|record)\\s+" : "(?<![\\w$\"])";
      var found = Pattern.compile(keyword + "(" + Pattern.quote(name.toString()) + ")").matcher(text);
      return !name.isEmpty() && position >= 0 && found.find(position) ? found.start(1) : position;
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private Element element() {
    return trees.getElement(getCurrentPath());
  }

  private Element elementOf(TreePath parent, Tree tree) {
    return trees.getElement(new TreePath(parent, tree));
  }

  private long start(Tree tree) {
    return trees.getSourcePositions().getStartPosition(getCurrentPath().getCompilationUnit(), tree);
  }

  private long end(Tree tree) {
    return trees.getSourcePositions().getEndPosition(getCurrentPath().getCompilationUnit(), tree);
  }
}
