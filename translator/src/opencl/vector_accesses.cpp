// The spelling of loads and stores of vectors.
#include <fmt/format.h>

#include "opencl/expressions.hpp"
#include "opencl/vectors.hpp"

namespace bytelift::opencl {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

std::string Vectors::vectorAt(std::string_view space, std::string_view element, std::string_view pointer) {
    const std::string type = symbols_.helpers.define(
        fmt::format("unaligned_{}{}", element, lanes_),
        fmt::format("typedef {0}{1} __attribute__((aligned(sizeof({0})))) $N;", element, lanes_));
    return fmt::format("(*({} {}*)({}))", space, type, pointer);
}

std::string Vectors::loadRun(std::string_view space, std::string_view element, std::string_view pointer) {
    return symbols_.target.avoidsVectorLibrary ? vectorAt(space, element, pointer)
                                               : fmt::format("vload{}(0, {})", lanes_, pointer);
}

std::string Vectors::storeRun(std::string_view space, std::string_view element, std::string_view pointer,
                              std::string_view values) {
    return symbols_.target.avoidsVectorLibrary ? fmt::format("{} = {};", vectorAt(space, element, pointer), values)
                                               : fmt::format("vstore{}({}, 0, {});", lanes_, values, pointer);
}

/// OpenCL has no masked loads or stores, gathers or scatters, but Clang's vectoriser makes one of this loop.
std::string Vectors::loopOverLanes(bool isLoad, Type type, std::optional<Type> indexType) {
    const auto array = [&](Type element, std::string_view name, std::string_view values) {
        return fmt::format("{} {}[{}];\n    {}\n    ", ir::nameOf(element), name, lanes_,
                           storeRun("private", ir::nameOf(element), name, values));
    };
    std::string text = array(Type::Int, "is_active", "active");
    text += indexType ? array(*indexType, "index", "at") : "array += at;\n    ";
    text += isLoad ? fmt::format("{} each[{}];\n    ", ir::nameOf(type), lanes_) : array(type, "each", "values");
    text += fmt::format(
        "#pragma clang loop vectorize(assume_safety) vectorize_width({0}) unroll(disable)\n"
        "    for (int lane = 0; lane < {0}; lane++) ",
        lanes_);
    const std::string_view element = indexType ? "array[index[lane]]" : "array[lane]";
    if (!isLoad) return text + fmt::format("if (is_active[lane]) {} = each[lane];", element);
    return text + fmt::format("each[lane] = is_active[lane] ? {} : 0;\n    return {};", element,
                              loadRun("private", ir::nameOf(type), "each"));
}

std::string_view Vectors::spaceOf(const Node& access) const {
    const ir::Memory& memory = module_.memories[access.memory];
    if (memory.kind == ir::Memory::Kind::Staged || memory.isLocal()) return "local";
    if (memory.kind == ir::Memory::Kind::Private) return "private";
    if (symbols_.constantMemory && memory.buffer.space == Buffer::Space::Constant) return "constant";
    return access.op == Op::Load ? "global const" : "global";
}

/// Even indices that are not known to be neighbours often are, as in the inner part of a clamped stencil.
std::string Vectors::scatteredAccess(const Node& node) {
    const ir::Access access(node);
    const Primitive element = module_.memories[node.memory].buffer.element;
    const std::string_view stored = storageType(element);
    const std::string_view space = spaceOf(node);
    const std::string vector = typeName(ir::computationalType(element));
    const Type indexType = function_[access.index].type;
    const bool isContiguous = node.as<ir::Layout>() != ir::Layout::Indexed;
    const std::string indices = opencl::typeName(indexType, isContiguous ? 1 : lanes_);
    const std::string areNeighbours = fmt::format("at - at.s0 == ({})({})", indices, forLanes(lanes_, "{1}", ", "));
    const std::string isRun =
        acrossLanes("all") + (isContiguous ? "(active)" : "(active & " + convert(Type::Int, areNeighbours) + ")");
    const std::string first = isContiguous ? "at" : "at.s0";
    const std::string each = "array[at.{0}]";
    const bool isLoad = node.op == Op::Load;
    const std::string name =
        fmt::format("{}_{}{}_{}_{}_{}", space.substr(0, space.find(' ')), stored, lanes_, ir::nameOf(node.op),
                    isContiguous       ? "from"
                    : access.predicate ? "by"
                                       : "all_by",
                    ir::nameOf(indexType));
    const std::string head = fmt::format("{} $N({} {}* array, {} at, {}int{} active)", isLoad ? vector : "void", space,
                                         stored, indices, isLoad ? "" : vector + " values, ", lanes_);
    const Type type = ir::computationalType(element);
    std::string byLanes = isContiguous       ? loopOverLanes(isLoad, type, std::nullopt)
                          : access.predicate ? loopOverLanes(isLoad, type, indexType)
                          : isLoad           ? fmt::format("return ({})({});", vector, forLanes(lanes_, each, ", "))
                                             : forLanes(lanes_, each + " = values.{0};", "\n    ");
    // A loop at each of many accesses would make the driver's build very slow.
    if (access.predicate && (isLoad || !isContiguous) && symbols_.hasManyMaskedAccesses) {
        const std::string apart = symbols_.helpers.define(
            name + "_in_lanes", fmt::format("__attribute__((noinline)) {} {{\n    {}\n}}", head, byLanes));
        byLanes = fmt::format("{}{}(array, at, {}active);", isLoad ? "return " : "", apart, isLoad ? "" : "values, ");
    }
    const std::string whole =
        isLoad
            ? fmt::format("return {};", convert(type, loadRun(space, stored, "array + " + first)))
            : fmt::format("{{ {} return; }}", storeRun(space, stored, "array + " + first, narrowed(element, "values")));
    symbols_.helpers.define(name, fmt::format("{} {{\n    if ({}) {}\n    {}\n}}", head, isRun, whole, byLanes));
    std::string result = fmt::format("{}({}, {}", name, symbols_.memories[node.memory],
                                     isContiguous ? expressions_.text(access.index) : widened(access.index));
    if (access.stored) result += ", " + widened(access.stored);
    return fmt::format("{}, {})", result,
                       access.predicate ? widened(access.predicate) : fmt::format("(int{})(-1)", lanes_));
}

std::string Vectors::address(const Node& access) {
    const std::string first =
        fmt::format("{} + {}", symbols_.memories[access.memory], expressions_.operand(access.args[0]));
    if (access.as<ir::Layout>() != ir::Layout::Aligned) return first;
    return fmt::format("({} {}{}*)({})", spaceOf(access), storageType(module_.memories[access.memory].buffer.element),
                       lanes_, first);
}

std::string Vectors::load(const Node& node) {
    const Value predicate = ir::Access(node).predicate;
    if (node.as<ir::Layout>() == ir::Layout::Indexed || (predicate && isVector(predicate)))
        return scatteredAccess(node);
    const Primitive element = module_.memories[node.memory].buffer.element;
    std::string text = node.as<ir::Layout>() == ir::Layout::Aligned
                           ? fmt::format("(*{})", address(node))
                           : loadRun(spaceOf(node), storageType(element), address(node));
    if (byteSize(element) < 4) text = convert(Type::Int, text);
    return predicate ? fmt::format("({} ? {} : ({})(0))", expressions_.operand(predicate), text, typeName(node.type))
                     : text;
}

std::string Vectors::store(const Node& node) {
    const ir::Access access(node);
    if (node.as<ir::Layout>() == ir::Layout::Indexed || (access.predicate && isVector(access.predicate)))
        return scatteredAccess(node) + ";";
    const Primitive element = module_.memories[node.memory].buffer.element;
    const std::string values =
        byteSize(element) < 4 ? narrowed(element, widened(access.stored)) : widened(access.stored);
    const std::string condition = access.predicate ? fmt::format("if ({}) ", expressions_.text(access.predicate)) : "";
    if (node.as<ir::Layout>() == ir::Layout::Aligned)
        return fmt::format("{}*{} = {};", condition, address(node), values);
    return condition + storeRun(spaceOf(node), storageType(element), address(node), values);
}

}  // namespace bytelift::opencl
