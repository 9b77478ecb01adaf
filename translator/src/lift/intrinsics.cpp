#include "lift/intrinsics.hpp"

#include <algorithm>

#include "lift/advice.hpp"
#include "lift/allocation.hpp"
#include "lift/arrays.hpp"
#include "lift/calls.hpp"
#include "lift/exceptions.hpp"
#include "lift/fields.hpp"
#include "lift/method.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using Family = std::optional<Operand> (*)(const IntrinsicCall&);

std::optional<Operand> expandFromLibrary(const IntrinsicCall& call, const std::string& descriptor) {
    const std::string owner = call.method.owner == "java/lang/StrictMath" ? "Math" : simpleName(call.method.owner);
    const classfile::ClassFile* library = call.machine.classes.find("dev/bytelift/library/" + owner + "Methods");
    const Member* method = library != nullptr ? library->findMethod(call.method.name, descriptor) : nullptr;
    if (method == nullptr) return std::nullopt;
    return expand(call.machine, *method, call.arguments);
}

std::optional<Operand> liftFromLibrary(const IntrinsicCall& call) {
    // An instance method's stand-in takes the receiver first.
    const std::string receiver = call.isStatic() ? "" : classfile::descriptorOfClass(call.method.owner);
    return expandFromLibrary(call, "(" + receiver + call.method.descriptor.substr(1));
}

std::optional<Operand> liftArrayCopy(const IntrinsicCall& call) {
    if (!call.is("arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V") || !call.isStatic()) return std::nullopt;
    std::set<std::string> classes;
    for (const int side : {0, 2}) {
        for (const Referent& referent : call.arguments[side].referents) {
            for (std::string& name : classesOf(call.machine, referent)) classes.insert(std::move(name));
        }
    }
    const std::string type = classes.empty() ? "[I" : *classes.begin();
    if (classes.size() > 1 || !classfile::isArray(type)) {
        unsupported("System.arraycopy is translated only between arrays of one class", "Copy the elements in a loop.");
    }
    const std::string parameter = classfile::primitiveOf(type.substr(1)) ? type : "[Ljava/lang/Object;";
    return expandFromLibrary(call, "(" + parameter + "I" + parameter + "II)V");
}

std::optional<Operand> liftArrayClone(const IntrinsicCall& call) {
    if (!call.is("clone", "()Ljava/lang/Object;") || call.isStatic()) return std::nullopt;
    return copyOf(call.machine, call.arguments[0], arrayLength(call.machine, call.arguments[0]));
}

std::optional<Operand> liftObjectMethod(const IntrinsicCall& call) {
    if (call.isStatic()) return std::nullopt;
    if (call.is("<init>", "()V")) return Operand{};
    if (call.is("clone", "()Ljava/lang/Object;") && call.isExact) return cloneObject(call.machine, call.arguments[0]);
    if (call.is("ordinal", "()I")) return getField(call.machine, call.arguments[0], {"java/lang/Enum", "ordinal", "I"});
    const bool isEnumClass = call.is("getDeclaringClass", "()Ljava/lang/Class;");
    if (isEnumClass || call.is("getClass", "()Ljava/lang/Class;"))
        return classObjectOf(call.machine, call.arguments[0], isEnumClass);
    return std::nullopt;
}

std::optional<Operand> liftRequireNonNull(const IntrinsicCall& call) {
    const bool isPlain = call.is("requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;");
    if (!call.isStatic() ||
        !(isPlain || call.is("requireNonNull", "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;")))
        return std::nullopt;
    std::vector<Operand> withNull = call.arguments;
    withNull[0] = Machine::reference({});
    return requireNonNull(call.machine, call.arguments[0], failingCall(call.machine, call.method, withNull));
}

/// The JDK reads its table through Unsafe.
std::optional<Operand> liftConcurrentMap(const IntrinsicCall& call) {
    if (call.method.name != "tabAt" || call.arguments.size() != 2) return std::nullopt;
    return loadElement(call.machine, requireNonNull(call.machine, call.arguments[0]), 'A', call.arguments[1].value);
}

std::optional<Operand> liftClassMethod(const IntrinsicCall& call) {
    const Referent* type = call.isStatic() ? nullptr : call.arguments[0].sole(Referent::Kind::ClassObject);
    if (type == nullptr || !call.is("getSuperclass", "()Ljava/lang/Class;")) return std::nullopt;
    Machine& machine = call.machine;
    std::vector<Case> cases;
    for (const std::string& name : std::set(machine.guesses.classObjects())) {
        cases.push_back(
            {machine.build().equals(type->part(0), machine.numberings.strings.intern(name)), [&machine, name] {
                 if (classfile::isArray(name) || name.starts_with(';')) return classObject(machine, classfile::kObject);
                 const classfile::ClassFile& file = machine.classes.require(name);
                 const bool hasNone = file.superName.empty() || file.is(classfile::kInterface);
                 return hasNone ? Machine::reference({}) : classObject(machine, file.superName);
             }});
    }
    return machine.branch(cases);
}

const std::map<std::string, std::vector<Family>, std::less<>>& familiesByClass() {
    static const std::vector<Family> kBox{liftNumeric, liftBoxing, liftFormatting, liftFromLibrary};
    static const std::map<std::string, std::vector<Family>, std::less<>> kTable{
        {"[", {liftArrayClone}},
        {"dev/bytelift/Atomics", {liftArrayAtomic}},
        {"dev/bytelift/Kernel", {liftWorkItem}},
        {"dev/bytelift/internal/AtomicCells", {liftObjectAtomic}},
        {"dev/bytelift/internal/FloatMath", {liftNumeric}},
        {"dev/bytelift/internal/threads/WorkItem", {liftWorkItem}},
        {"java/io/PrintStream", {liftPrinting}},
        {"java/lang/Boolean", kBox},
        {"java/lang/Byte", kBox},
        {"java/lang/Character", kBox},
        {"java/lang/Double", kBox},
        {"java/lang/Float", kBox},
        {"java/lang/Integer", kBox},
        {"java/lang/Long", kBox},
        {"java/lang/Short", kBox},
        {"java/lang/Class", {liftClassMethod}},
        {"java/lang/Enum", {liftObjectMethod}},
        {"java/lang/Math", {liftNumeric, liftFromLibrary}},
        {"java/lang/Number", {liftObjectMethod}},
        {"java/lang/Object", {liftObjectMethod}},
        {"java/lang/Record", {liftObjectMethod}},
        {"java/lang/StrictMath", {liftNumeric, liftFromLibrary}},
        {"java/lang/String", {liftFormatting, requireTextArgument, liftFromLibrary, liftString}},
        {"java/lang/StringBuilder", {liftFormatting, liftString}},
        {"java/lang/System", {liftArrayCopy}},
        {"java/lang/foreign/MemorySegment", {liftSegment}},
        {std::string(kValueLayoutPrefix), {liftLayout}},
        {"java/nio/Buffer", {liftBuffer}},
        {"java/nio/ByteBuffer", {liftBuffer}},
        {"java/nio/ByteOrder", {liftByteOrder}},
        {"java/nio/CharBuffer", {liftBuffer}},
        {"java/nio/DoubleBuffer", {liftBuffer}},
        {"java/nio/FloatBuffer", {liftBuffer}},
        {"java/nio/IntBuffer", {liftBuffer}},
        {"java/nio/LongBuffer", {liftBuffer}},
        {"java/nio/MappedByteBuffer", {liftBuffer}},
        {"java/nio/ShortBuffer", {liftBuffer}},
        {"java/util/Arrays", {liftFromLibrary}},
        {"java/util/Objects", {liftRequireNonNull, liftFromLibrary}},
        {"java/util/concurrent/ConcurrentHashMap", {liftConcurrentMap}},
        {"java/util/concurrent/atomic/AtomicInteger", {liftObjectAtomic}},
        {"java/util/concurrent/atomic/AtomicIntegerArray", {liftAtomicArray}},
        {"java/util/concurrent/atomic/AtomicLong", {liftObjectAtomic}},
        {"java/util/concurrent/atomic/AtomicLongArray", {liftAtomicArray}},
    };
    return kTable;
}

}  // namespace

std::optional<Operand> tryIntrinsic(Machine& machine, const MemberRef& method, const std::vector<Operand>& arguments,
                                    bool isExact) {
    if (method.owner == "java/lang/Math" && method.name == "random") {
        unsupported("Math.random() draws from state that all threads share", kRandomAdvice);
    }
    if (method.owner == "java/lang/invoke/VarHandle" || method.owner.ends_with("/misc/Unsafe")) {
        unsupported("VarHandle and Unsafe have no translation",
                    "Use get and set on a segment, plain accesses on an array, and Atomics for atomic updates.");
    }
    if (std::optional<Operand> result = tryExceptionMethod(machine, method, arguments, isExact)) return result;
    std::string_view owner = method.owner;
    if (classfile::isArray(method.owner)) owner = "[";
    if (machine.options.names.isKernelClass(method.owner)) owner = "dev/bytelift/Kernel";
    if (owner.starts_with(kValueLayoutPrefix)) owner = kValueLayoutPrefix;
    const auto families = familiesByClass().find(owner);
    if (families == familiesByClass().end()) return std::nullopt;
    const IntrinsicCall call{machine, method, arguments, classfile::parseSignature(method.descriptor), isExact};
    for (const Family family : families->second) {
        if (std::optional<Operand> result = family(call)) return result;
    }
    return std::nullopt;
}

}  // namespace bytelift::lift
