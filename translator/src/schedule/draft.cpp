#include "schedule/draft.hpp"

#include <fmt/format.h>

#include <limits>

#include "opencl/names.hpp"

namespace bytelift::schedule {

using ir::Op;
using ir::Value;

std::string Draft::placeOf(int position) const {
    if (position < 0 || (*positions)[position].frame.line < 0) return "";
    const JavaFrame& frame = (*positions)[position].frame;
    return fmt::format("{}:{}", opencl::commentFrom(frame.file), frame.line);
}

int Draft::addTileMemory(Primitive element, std::int64_t length, const std::string& name) {
    const auto kind = schedule.threadCount() == 1 ? ir::Memory::Kind::Private : ir::Memory::Kind::Staged;
    memories.push_back({.kind = kind, .buffer = {.element = element, .name = name}, .length = length});
    return static_cast<int>(memories.size()) - 1;
}

Value lengthOf(ir::Builder& build, const ir::Memory& memory, ir::Type type) {
    Value length = build.constant(type, 1);
    for (const int input : memory.lengthInputs)
        length = build.binary(Op::Multiply, length, build.convert(build.launchValue(Op::Input, input), type));
    return length;
}

Value identityOf(ir::Builder& build, ir::AtomicKind kind, ir::Type type) {
    using ir::AtomicKind;
    if (kind != AtomicKind::Min && kind != AtomicKind::Max)
        return build.constant(type, kind == AtomicKind::And ? -1 : 0);
    const bool isMin = kind == AtomicKind::Min;
    if (ir::isInteger(type)) return build.constant(type, isMin ? ir::valuesOf(type).high : ir::valuesOf(type).low);
    const double infinity = std::numeric_limits<double>::infinity();
    return build.convert(build.constant(ir::Type::Double, ir::bitsOf(isMin ? infinity : -infinity)), type);
}

Value threadInTile(ir::Builder& build, const Schedule& schedule) {
    const auto along = [&](int dimension) {
        return schedule.threads.at(dimension) == 1 ? build.integer(0) : build.launchValue(Op::LocalId, dimension);
    };
    const Value row = along(1);
    return build.scaled(row, schedule.threads[0], along(0));
}

Value placeInTile(ir::Builder& build, int dimension) {
    const Value coordinate = build.launchValue(Op::Coordinate, dimension);
    return build.exact(Op::Subtract, coordinate, build.launchValue(Op::TileStart, dimension));
}

}  // namespace bytelift::schedule
