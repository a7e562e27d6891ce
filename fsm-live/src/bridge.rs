//! The game's host, as the interpreter wants it.

use fsm_dsl::ir::{ActionId, Field, HostTypeId, InputId, SensorId, TextId, Type, Value};
use fsm_interpreter::{Host, Params};
use fsm_runtime::support::{ReloadableWith, ValueOf};
use fsm_runtime::trace::Tracer;

use crate::handles::Handles;
use crate::version::Version;

pub(crate) enum Lent<'a, H: ?Sized> {
    ToRun(&'a mut H),
    /// For `next_wake`, which reads only inputs.
    ToRead(&'a H),
}

pub(crate) struct Bridge<'a, M: ReloadableWith<H>, H: ?Sized> {
    pub host: Lent<'a, H>,
    pub version: &'a Version,
    pub params: &'a Params,
    pub handles: &'a Handles<M>,
}

impl<M: ReloadableWith<H>, H: ?Sized> Bridge<'_, M, H> {
    fn running(&mut self) -> Option<&mut H> {
        match &mut self.host {
            Lent::ToRun(host) => Some(host),
            Lent::ToRead(_) => None,
        }
    }

    /// A version is bound only if each answer fits, so the default is never needed.
    fn inward(&self, answer: Option<ValueOf<M>>, ty: Type) -> Value {
        answer.map_or(ty.default_value(), |answer| self.handles.inward(answer, ty))
    }

    fn outward(&self, values: &[Value], fields: &[Field]) -> Vec<ValueOf<M>> {
        let outward =
            |(value, field): (&Value, &Field)| self.handles.outward(self.version, *value, field.ty);
        values.iter().zip(fields).filter_map(outward).collect()
    }
}

impl<M: ReloadableWith<H>, H: ?Sized> Host for Bridge<'_, M, H> {
    fn params(&self) -> &Params {
        self.params
    }

    fn input(&self, input: InputId) -> Value {
        let host = match &self.host {
            Lent::ToRun(host) => &**host,
            Lent::ToRead(host) => *host,
        };
        self.inward(
            M::fsm_input(host, self.version.bindings.inputs[input]),
            self.version.machine().inputs[input].ty,
        )
    }

    fn sensor(&mut self, id: SensorId, arguments: &[Value]) -> Value {
        let (sensor, index) =
            (&self.version.machine().sensors[id], self.version.bindings.sensors[id]);
        let arguments = self.outward(arguments, &sensor.fields);
        let answer = self.running().and_then(|host| M::fsm_sense(host, index, &arguments));
        self.inward(answer, sensor.ty)
    }

    fn action(&mut self, id: ActionId, arguments: &[Value]) {
        let arguments = self.outward(arguments, &self.version.machine().actions[id].fields);
        let index = self.version.bindings.actions[id];
        self.running().and_then(|host| M::fsm_act(host, index, &arguments));
    }

    fn roll(&mut self) -> Option<f32> {
        M::fsm_roll(self.running()?)
    }

    fn are_equal(&self, ty: HostTypeId, left: TextId, right: TextId) -> bool {
        self.handles.get(self.version, ty, left) == self.handles.get(self.version, ty, right)
    }

    fn tracer(&mut self) -> Option<&mut dyn Tracer> {
        M::fsm_tracer(self.running()?)
    }

    fn describe(&self, ty: HostTypeId, handle: TextId) -> String {
        // The value sits in a variant that is named after its type.
        let text = self.handles.get(self.version, ty, handle).map(|value| format!("{value:?}"));
        let text = text.unwrap_or_default();
        text.split_once('(')
            .and_then(|(_, rest)| rest.strip_suffix(')'))
            .unwrap_or_default()
            .to_owned()
    }
}
