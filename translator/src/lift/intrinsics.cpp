#include "lift/intrinsics.hpp"

#include <algorithm>

#include "lift/advice.hpp"
#include "lift/allocation.hpp"
#include "lift/arrays.hpp"
#include "lift/calls.hpp"
#include "lift/class_tests.hpp"
#include "lift/exceptions.hpp"
#include "lift/fields.hpp"
#include "lift/method.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "lift/untranslated.hpp"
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
    for (const int array : {0, 2}) {
        for (const Referent& referent : call.arguments[array].referents) {
            for (std::string& name : classesOf(call.machine, referent)) classes.insert(std::move(name));
        }
    }
    const std::string type = classes.empty() ? "[I" : *classes.begin();
    const auto holdsReferences = [](const std::string& name) {
        return classfile::isArray(name) && !classfile::primitiveOf(name.substr(1));
    };
    if ((classes.size() > 1 && !std::ranges::all_of(classes, holdsReferences)) || !classfile::isArray(type)) {
        unsupported("the arrays of this System.arraycopy may differ in the type of their elements", kCopyAdvice);
    }
    const std::string parameter = classfile::primitiveOf(type.substr(1)) ? type : "[Ljava/lang/Object;";
    return expandFromLibrary(call, "(" + parameter + "I" + parameter + "II)V");
}

std::optional<Operand> liftArrayClone(const IntrinsicCall& call) {
    if (!call.is("clone", "()Ljava/lang/Object;") || call.isStatic()) return std::nullopt;
    return copyOf(call.machine, call.arguments[0], arrayLength(call.machine, call.arguments[0]));
}

/// The host sends those of its objects as if they were a field.
Operand identityHashOf(Machine& machine, const Operand& object) {
    return machine.forEachReferent(object, [&](const Referent& referent) {
        if (referent.kind == Referent::Kind::Null) return machine.defaultValue("I");
        const bool isHosts = referent.kind == Referent::Kind::Heap ||
                             (referent.kind == Referent::Kind::Fixed && referent.id != kReceiverPath);
        if (!isHosts || !machine.host.hasFacts())
            unsupported("this object has no hashCode() but its identity", kHashAdvice);
        return machine.primitive(loadInvariant(machine, machine.host.column({classfile::kObject, "identityHash", "I"}),
                                               inHeap(machine, referent).part(0)));
    });
}

std::optional<Operand> liftObjectMethod(const IntrinsicCall& call) {
    if (call.isStatic()) return std::nullopt;
    if (call.is("<init>", "()V")) return Operand{};
    if (call.is("clone", "()Ljava/lang/Object;") && call.isExact) return cloneObject(call.machine, call.arguments[0]);
    if (call.is("hashCode", "()I") && (call.isExact || call.method.owner == "java/lang/Enum") &&
        call.method.owner != "java/lang/Record")
        return identityHashOf(call.machine, call.arguments[0]);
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

/// Gives a null array the JDK's own message, and leaves the call to the next family.
std::optional<Operand> checkArrayArgument(const IntrinsicCall& call) {
    static const std::set<std::string> kNames{"copyOf", "fill", "sort"};
    if (!kNames.contains(call.method.name) || call.arguments.empty() || call.signature.parameters[0].size() != 2)
        return std::nullopt;
    std::vector<Operand> withNull = call.arguments;
    withNull[0] = Machine::reference({});
    requireNonNull(call.machine, call.arguments[0], failingCall(call.machine, call.method, withNull));
    return std::nullopt;
}

/// The JDK reads its table through Unsafe.
std::optional<Operand> liftConcurrentMap(const IntrinsicCall& call) {
    if (call.method.name != "tabAt" || call.arguments.size() != 2) return std::nullopt;
    return loadElement(call.machine, requireNonNull(call.machine, call.arguments[0]), 'A', call.arguments[1].value);
}

/// Paths in the JDK's collections that few items take, and that are more code than all the rest.
std::optional<Operand> liftRarePath(const IntrinsicCall& call) {
    constexpr const char* kLongSort = "an item can sort at most 31 objects";
    constexpr const char* kLongStream = "a stream can hold back at most 256 elements";
    static const std::map<std::string, const char*> kReasons{
        // Any other way to merge would give another order for a comparator that is not consistent.
        {"java/util/ComparableTimSort.<init>", kLongSort},
        {"java/util/TimSort.<init>", kLongSort},
        {"java/util/HashMap.treeifyBin", "too many keys fall into one bucket"},
        {"java/util/stream/SpinedBuffer.inflateSpine", kLongStream},
        {"java/util/stream/SpinedBuffer$OfPrimitive.inflateSpine", kLongStream},
    };
    const auto found = kReasons.find(call.method.owner + "." + call.method.name);
    if (found == kReasons.end()) return std::nullopt;
    requireRoom(call.machine, call.machine.build().boolean(false),
                {Diagnostic::Kind::Limit, found->second, kHostArraysAdvice});
    return Operand{};
}

/// A stream's buffer gets all its room at once, since it may not grow.
std::optional<Operand> liftStreamBuffer(const IntrinsicCall& call) {
    constexpr int kRoom = 256;
    const MemberRef sized{call.method.owner, "<init>", "(I)V"};
    if (!call.is("<init>", "()V") ||
        call.machine.classes.require(sized.owner).findMethod(sized.name, sized.descriptor) == nullptr)
        return std::nullopt;
    return invokeExact(call.machine, sized,
                       {call.arguments[0], call.machine.primitive(call.machine.build().integer(kRoom))});
}

/// How a stand-in leaves a case to the JVM. Its arguments are literals.
std::optional<Operand> liftStop(const IntrinsicCall& call) {
    const auto text = [&](int at) { return call.machine.numberings.strings[call.arguments.at(at).referents.at(0).id]; };
    unsupported(text(0), text(1));
}

Operand forEachClass(Machine& machine, const Referent& type, const std::function<Operand(const std::string&)>& body) {
    std::vector<Case> cases;
    for (const std::string& name : std::set(machine.guesses.classObjects())) {
        cases.push_back({machine.build().equals(type.part(0), machine.numberings.strings.intern(name)),
                         [&body, name] { return body(name); }});
    }
    return machine.branch(cases);
}

std::optional<Operand> liftClassMethod(const IntrinsicCall& call) {
    const Referent* type = call.isStatic() ? nullptr : call.arguments[0].sole(Referent::Kind::ClassObject);
    if (type == nullptr) return std::nullopt;
    Machine& machine = call.machine;
    if (call.is("getComponentType", "()Ljava/lang/Class;")) {
        return forEachClass(machine, *type, [&](const std::string& name) {
            if (!classfile::isArray(name)) return Machine::reference({});
            if (classfile::primitiveOf(name.substr(1)))
                unsupported("the device keeps no Class for a primitive type", "Use instanceof.");
            return classObject(machine, classfile::classOfDescriptor(name.substr(1)));
        });
    }
    if (call.is("getEnumConstantsShared", "()[Ljava/lang/Object;")) {
        return forEachClass(machine, *type, [&](const std::string& name) {
            const classfile::ClassFile* file = machine.classes.find(name);
            if (file == nullptr || file->superName != "java/lang/Enum") return Machine::reference({});
            return invokeExact(machine, {name, "values", "()[L" + name + ";"}, {});
        });
    }
    if (!call.is("getSuperclass", "()Ljava/lang/Class;")) return std::nullopt;
    return forEachClass(machine, *type, [&](const std::string& name) {
        if (classfile::isArray(name) || name.starts_with(';')) return classObject(machine, classfile::kObject);
        const classfile::ClassFile& file = machine.classes.require(name);
        const bool hasNone = file.superName.empty() || file.is(classfile::kInterface);
        return hasNone ? Machine::reference({}) : classObject(machine, file.superName);
    });
}

std::optional<Operand> liftNewArray(const IntrinsicCall& call) {
    if (!call.is("newInstance", "(Ljava/lang/Class;I)Ljava/lang/Object;") || !call.isStatic()) return std::nullopt;
    const Referent* type = call.arguments[0].sole(Referent::Kind::ClassObject);
    if (type == nullptr) return std::nullopt;
    return forEachClass(call.machine, *type, [&](const std::string& name) {
        if (name.starts_with(';')) unsupported("an array cannot have the class of a lambda", "Use instanceof.");
        return allocateArray(call.machine, "[" + classfile::descriptorOfClass(name), {call.arguments[1].value});
    });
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
        {"dev/bytelift/library/Untranslated", {liftStop}},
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
        {"java/lang/String", {liftFormatting, checkTextArgument, liftFromLibrary, liftString}},
        {"java/lang/StringBuilder", {liftFormatting, liftString}},
        {"java/lang/System", {liftArrayCopy}},
        {"java/lang/foreign/MemorySegment", {liftSegment}},
        {std::string(kValueLayoutPrefix), {liftLayout}},
        {"java/lang/reflect/Array", {liftNewArray}},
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
        {"java/util/Arrays", {checkArrayArgument, liftFromLibrary}},
        {"java/util/ComparableTimSort", {liftRarePath}},
        {"java/util/HashMap", {liftRarePath}},
        {"java/util/Objects", {liftRequireNonNull, liftFromLibrary}},
        {"java/util/TimSort", {liftRarePath}},
        {"java/util/concurrent/ConcurrentHashMap", {liftConcurrentMap}},
        {"java/util/concurrent/atomic/AtomicInteger", {liftObjectAtomic}},
        {"java/util/concurrent/atomic/AtomicIntegerArray", {liftAtomicArray}},
        {"java/util/concurrent/atomic/AtomicLong", {liftObjectAtomic}},
        {"java/util/concurrent/atomic/AtomicLongArray", {liftAtomicArray}},
        {"java/util/stream/SpinedBuffer", {liftRarePath, liftStreamBuffer}},
        {"java/util/stream/SpinedBuffer$OfPrimitive", {liftRarePath, liftStreamBuffer}},
    };
    return kTable;
}

}  // namespace

std::optional<Operand> tryIntrinsic(Machine& machine, const MemberRef& method, const std::vector<Operand>& arguments,
                                    bool isExact) {
    if (method.owner == "java/lang/Math" && method.name == "random") {
        unsupported("Math.random() draws from state that all threads share", kRandomAdvice);
    }
    // The JVM hides the field that this reads, which would stop the whole translation.
    if (method.owner == "java/lang/System" && method.name == "getSecurityManager")
        unsupported("System.getSecurityManager() has no translation", kOnHostAdvice);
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
